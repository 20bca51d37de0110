// PoCL's and Mesa's compilers leak, partly from modules that are gone before LeakSanitizer could
// match a suppression to them.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
extern "C" int __lsan_is_turned_off() { return 1; }

// Real drivers leak. LeakSanitizer is told to overlook that, and still watches our own code.
#ifdef __SANITIZE_ADDRESS__

extern "C" const char* __lsan_default_suppressions() {
    // A stack through code without frame pointers may end in libstdc++, before it shows the driver.
    return "leak:libpocl\nleak:libMesaOpenCL\nleak:libRusticlOpenCL\nleak:pipe_swrast\n"
           "leak:liboclgrind\nleak:libLLVM\nleak:libclang-cpp\nleak:libhwloc\nleak:libstdc++.so\n";
}

/// When a driver's thread-local block happens to start 16 bytes into a page, GCC 12's runtime takes
/// those bytes for its bounds, and crashes. The block is still scanned, as memory of ld.so's.
extern "C" const char* __lsan_default_options() {
    return "print_suppressions=0:intercept_tls_get_addr=0";
}

/// A suppression cannot match a module that is gone.
extern "C" int dlclose(void*) { return 0; }

#endif

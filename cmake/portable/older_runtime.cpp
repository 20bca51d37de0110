// The two functions that GCC 14's code calls and GCC 12's libstdc++ lacks. With its own copies, the
// portable C++ library loads on Debian 12 and Ubuntu 22.04.
#include <exception>
#include <string>

#include <cxxabi.h>

#if _GLIBCXX_RELEASE >= 14
template void std::string::_M_replace_cold(char*, size_type, const char*, size_type, size_type);

extern "C" void __cxa_call_terminate(void* exception) noexcept {
    if (exception) abi::__cxa_begin_catch(exception);
    std::terminate();
}
#endif

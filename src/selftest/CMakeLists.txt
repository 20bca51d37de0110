anycl_module(selftest
    SOURCES
        elementwise.cpp fixture.cpp indexing.cpp maths.cpp memory.cpp random.cpp reductions.cpp
        scans.cpp selftest.cpp sorts.cpp user_kernels.cpp
    USES algorithms
    LIBRARIES fmt::fmt-header-only)

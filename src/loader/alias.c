// A library with no code, named libOpenCL.so, that depends on the loader.
//
// A preloaded library answers only to its own soname, and ours is libOpenCL.so.1. `anycl run`
// preloads this one too, so that a program that asks for libOpenCL.so gets it instead of a copy on
// its RPATH, and finds the loader's symbols through the dependency.
//
// It is C so that it brings no libstdc++ into the program. ISO C forbids an empty file.
typedef int Nothing;

anycl_module(compiler_log SOURCES hints.cpp parse.cpp render.cpp report.cpp USES text)

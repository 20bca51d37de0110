# The Windows fixtures build the same program.
set(layers_subject_sources
    extensions.cpp faults.cpp main.cpp objects.cpp ordering.cpp random_program.cpp rig.cpp
    sharing.cpp workloads.cpp)
list(TRANSFORM layers_subject_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

anycl_module(binary
    SOURCES binary.cpp file_system.cpp graph.cpp input.cpp
            elf_binding.cpp elf_file.cpp elf_layout.cpp elf_platform.cpp elf_resolver.cpp
            elf_search.cpp elf_symbols.cpp
            macho_binding.cpp macho_file.cpp macho_layout.cpp macho_process.cpp macho_resolver.cpp
            macho_search.cpp macho_symbols.cpp macos_folders.cpp
            pe_file.cpp pe_layout.cpp pe_process.cpp pe_resolver.cpp pe_search.cpp
            api_sets.cpp windows_dlls.cpp
    USES api os text)

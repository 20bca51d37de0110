anycl_module(doctor
    SOURCES
        checks/absences.cpp
        checks/case.cpp
        checks/devices.cpp
        checks/links.cpp
        checks/loader.cpp
        checks/obstacles.cpp
        checks/program.cpp
        checks/registration.cpp
        checks/settings.cpp
        checks/start.cpp
        diagnose.cpp
        explain.cpp
        gather/clashes.cpp
        gather/drivers.cpp
        gather/experiments.cpp
        gather/gather.cpp
        gather/hardware.cpp
        gather/laboratory.cpp
        gather/links.cpp
        gather/loader.cpp
        gather/program.cpp
        gather/subject.cpp
        gather/system.cpp
        masking.cpp
        remedies.cpp
        saved_facts.cpp
        vendors.cpp
    USES api binary discovery
    LIBRARIES fmt::fmt-header-only nlohmann_json::nlohmann_json)
anycl_embed(anycl_doctor ${PROJECT_SOURCE_DIR}/docs/findings.md)

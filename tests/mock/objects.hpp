// Inside the mock driver: its objects, and the functions that do real work on them.
#pragma once

#include <string>
#include <vector>

#include "api/functions.hpp"

namespace anycl::mock {

/// One type serves for every kind of handle.
struct Object {
    const void* table = nullptr;
    void* dispatch_data = nullptr;

    std::string name;
    std::string type;
    std::string pci_address;
    /// A platform's or context's devices, or a kernel's buffers.
    std::vector<Object*> parts;
    std::vector<cl_uint> contents;
    Object* parent = nullptr;
};

/// Creates an object that is dispatched like `parent`.
Object* make_object(Object* parent);

Object& platform();

/// Overwrites the slots whose calls have an effect.
void add_working_functions(api::Table& table);

}  // namespace anycl::mock

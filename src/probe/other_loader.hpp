#pragma once

#include <string>

namespace anycl::probe {

/// Reports the platforms and devices that a program would get from another ICD loader.
void list_through_loader(const std::string& path);

}  // namespace anycl::probe

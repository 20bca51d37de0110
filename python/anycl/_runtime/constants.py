"""The classes of constants, such as `mem_flags`. scripts/write_stubs.py makes the stub."""

from __future__ import annotations

from anycl._runtime.tables import constants, query_ids, status_codes


class Constants:
    """OpenCL's constants of one kind, as plain integers."""

    _is_bitfield = False

    @classmethod
    def to_string(cls, value: int, default_format: str | None = None) -> str:
        """Returns the name of `value`, or for flags the names joined by " | "."""
        named = {name: each for name, each in vars(cls).items() if name[0] != "_"}
        for name, each in named.items():
            if each == value:
                return name
        if cls._is_bitfield:
            flags = [name for name, each in named.items() if each and each & value == each]
            if flags:
                return " | ".join(flags)
        if default_format is None:
            raise ValueError(f"{cls.__name__} has no name for {value}")
        return default_format % value


_FLAGS = """command_queue_properties device_affinity_domain device_atomic_capabilities
    device_device_enqueue_capabilities device_exec_capabilities device_fp_config
    device_svm_capabilities device_type kernel_arg_type_qualifier map_flags mem_flags
    mem_migration_flags""".split()

_ENUMS = """addressing_mode channel_order channel_type command_execution_status command_type
    device_local_mem_type device_mem_cache_type device_partition_property
    filter_mode gl_context_info gl_object_type gl_texture_info kernel_arg_access_qualifier
    kernel_arg_address_qualifier kernel_sub_group_info khronos_vendor_id mem_object_type
    program_binary_type version_bits""".split()

_SUBJECTS = {
    "command_queue_info": "queue",
    "context_info": "context",
    "device_info": "device",
    "event_info": "event",
    "image_info": "image",
    "kernel_arg_info": "argument",
    "kernel_info": "kernel",
    "kernel_work_group_info": "work_group",
    "mem_info": "memory",
    "pipe_info": "pipe",
    "platform_info": "platform",
    "profiling_info": "profiling",
    "program_build_info": "build",
    "program_info": "program",
    "sampler_info": "sampler",
}


def _gather() -> dict[str, dict[str, int]]:
    groups = {name: constants(name) for name in _FLAGS + _ENUMS}
    groups |= {name: query_ids(subject) for name, subject in _SUBJECTS.items()}
    groups["device_topology_type_amd"] = {"PCIE": constants("device_topology_type_amd")["PCIE_AMD"]}
    groups["status_code"] = status_codes()
    groups["context_properties"] = constants("context_properties", "CONTEXT_")

    def pick(group: str, names: str) -> dict[str, int]:
        return {name: groups[group][name] for name in names.split()}

    groups["context_info"] |= pick("context_properties", "INTEROP_USER_SYNC")
    groups["pipe_properties"] = pick("pipe_info", "PACKET_SIZE MAX_PACKETS")
    groups["queue_properties"] = pick("command_queue_info", "PROPERTIES SIZE DEVICE_DEFAULT")
    groups["sampler_properties"] = pick(
        "sampler_info", "NORMALIZED_COORDS ADDRESSING_MODE FILTER_MODE"
    )
    groups["svm_mem_flags"] = pick(
        "mem_flags", "READ_WRITE WRITE_ONLY READ_ONLY SVM_FINE_GRAIN_BUFFER SVM_ATOMICS"
    )
    # The C++ tables lack these: BINARIES is not a plain query, and the rest repeat a value.
    groups["program_info"]["BINARIES"] = 0x1166
    groups["kernel_arg_type_qualifier"]["NONE"] = 0
    groups["device_partition_property"]["BY_COUNTS_LIST_END"] = 0
    bits = groups["version_bits"]
    bits |= {"MINOR_BITS": bits["MAJOR_BITS"], "MINOR_MASK": bits["MAJOR_MASK"]}
    return groups


def _make_class(name: str, values: dict[str, int]) -> type[Constants]:
    is_bitfield = name in _FLAGS or name == "svm_mem_flags"
    return type(name, (Constants,), {**values, "_is_bitfield": is_bitfield, "__module__": "anycl"})


_CLASSES = {name: _make_class(name, values) for name, values in _gather().items()}
globals().update(_CLASSES)
__all__ = sorted(_CLASSES)

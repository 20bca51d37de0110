"""Stream compaction, sorts and list builders that take user-defined code."""

from anycl.algorithm._filters import copy_if, partition, remove_if, unique
from anycl.algorithm._key_value_sorter import KeyValueSorter
from anycl.algorithm._lists import BuiltList, ListOfListsBuilder
from anycl.algorithm._radix_sort import RadixSort
from anycl.scan import GenericScanKernel

__all__ = [
    "BuiltList",
    "GenericScanKernel",
    "KeyValueSorter",
    "ListOfListsBuilder",
    "RadixSort",
    "copy_if",
    "partition",
    "remove_if",
    "unique",
]

from anycl.array._array import Array as Array

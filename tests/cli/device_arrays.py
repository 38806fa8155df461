"""A small library of arrays in the stand-in's memory, shaped like CuPy, that speaks DLPack."""

import contextlib
import ctypes as c
import sys
from types import SimpleNamespace

import numpy as np

driver = c.CDLL("libcuda.so.1")
c.pythonapi.PyCapsule_New.restype = c.py_object
c.pythonapi.PyCapsule_GetPointer.restype = c.c_void_p
CAPSULE_NAME = b"dltensor"
KINDS = "iuf"


def call(name, *arguments):
    status = getattr(driver, name)(*arguments)
    assert status == 0, f"{name} gave {status}"


def handle_from(name, *arguments):
    handle = c.c_void_p()
    call(name, c.byref(handle), *arguments)
    return handle


def use_gpu(index):
    call("cuInit", 0)
    context = handle_from("cuDevicePrimaryCtxRetain", index)
    call("cuCtxSetCurrent", context)
    return context.value


def new_stream():
    return SimpleNamespace(ptr=handle_from("cuStreamCreate", 1).value)


class Tensor(c.Structure):
    """DLManagedTensor."""

    _fields_ = [
        ("data", c.c_void_p),
        ("device", c.c_int32 * 2),
        ("ndim", c.c_int32),
        ("code", c.c_uint8),
        ("bits", c.c_uint8),
        ("lanes", c.c_uint16),
        ("shape", c.POINTER(c.c_int64)),
        ("strides", c.POINTER(c.c_int64)),
        ("byte_offset", c.c_uint64),
        ("manager", c.c_void_p),
        ("deleter", c.c_void_p),
    ]


def read(address, size_bytes):
    host = np.empty(size_bytes, np.uint8)
    target = c.c_void_p(host.ctypes.data)
    call("cuMemcpyDtoHAsync_v2", target, c.c_void_p(address), c.c_size_t(size_bytes), None)
    call("cuStreamSynchronize", None)
    return host


def read_dlpack(array):
    """The elements of any library's dense array of floats."""
    capsule = array.__dlpack__(stream=1)
    pointer = c.pythonapi.PyCapsule_GetPointer(c.py_object(capsule), CAPSULE_NAME)
    tensor = Tensor.from_address(pointer)
    shape = tensor.shape[: tensor.ndim]
    assert (tensor.device[0], tensor.code, tensor.bits) == (2, 2, 32)
    return read(tensor.data + tensor.byte_offset, 4 * int(np.prod(shape))).view("f4").reshape(shape)


class Foreign:
    """`view` picks the array out of `whole`, which is uploaded."""

    device = contextlib.nullcontext()

    def __init__(self, whole, view=lambda array: array, gpu=0):
        self.host, self.gpu, self.streams, self._lent = np.array(whole, order="C"), gpu, [], []
        self.view = view(self.host)
        self.shape = self.view.shape
        self.address = handle_from("cuMemAlloc_v2", c.c_size_t(self.host.nbytes))
        self.upload()

    def upload(self):
        source, size = c.c_void_p(self.host.ctypes.data), c.c_size_t(self.host.nbytes)
        call("cuMemcpyHtoDAsync_v2", self.address, source, size, None)
        call("cuStreamSynchronize", None)

    def get(self):
        self.host.ravel().view(np.uint8)[:] = read(self.address.value, self.host.nbytes)
        return self.view.copy()

    def __dlpack_device__(self):
        return 2, self.gpu

    def __dlpack__(self, stream=None):
        view, sides = self.view, c.c_int64 * self.view.ndim
        tensor = Tensor(
            self.address.value + view.ctypes.data - self.host.ctypes.data, (2, self.gpu)
        )
        tensor.ndim, tensor.code = view.ndim, KINDS.index(view.dtype.kind)
        tensor.bits, tensor.lanes = 8 * view.itemsize, 1
        tensor.shape = sides(*view.shape)
        tensor.strides = sides(*(stride // view.itemsize for stride in view.strides))
        self.streams.append(stream)
        self._lent.append(tensor)
        return c.pythonapi.PyCapsule_New(c.byref(tensor), CAPSULE_NAME, None)


class Array(Foreign):
    """textune takes this one for CuPy's."""


def pose_as_cupy(stream):
    sys.modules["cupy"] = SimpleNamespace(
        __name__="cupy",
        ndarray=Array,
        empty=lambda shape, dtype: Array(np.zeros(shape, dtype)),
        cuda=SimpleNamespace(get_current_stream=lambda: stream),
    )

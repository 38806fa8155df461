// The Runner for scripts/python/textune/_function.py, which allocates the outputs and knows the
// libraries' streams.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

#include "run/runner.hpp"

namespace textune {
namespace {

namespace nb = nanobind;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

/// A call that keeps the arrays which it views alive.
struct HeldCall : Call {
  std::vector<nb::ndarray<nb::ro>> held;
};

ArrayView view_of(const std::string& name, const nb::ndarray<nb::ro>& array) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(array.dtype().code);
  const int parts = code == Code::Complex ? 2 : 1;
  const bool is_float = code == Code::Float || code == Code::Complex;
  if (array.dtype().lanes != 1 || array.dtype().bits % 8 != 0 || array.dtype().bits > 64 * parts ||
      !(is_float || code == Code::Int || code == Code::UInt || code == Code::Bool))
    throw ArgumentTypeError(name + ": no texture holds its type; convert it, such as to float32");
  const ChannelKind kind = is_float            ? ChannelKind::floating
                           : code == Code::Int ? ChannelKind::signed_integer
                                               : ChannelKind::unsigned_integer;
  ArrayView view{static_cast<std::byte*>(const_cast<void*>(array.data())),
                 {kind, array.dtype().bits / 8 / parts}};
  for (std::size_t axis = 0; axis < array.ndim(); ++axis) {
    view.shape.push_back(static_cast<std::int64_t>(array.shape(axis)));
    view.strides_bytes.push_back(array.stride(axis) * view.type.bytes * parts);
  }
  if (parts == 1) return view;
  view.shape.push_back(parts);  // A complex number is two channels.
  view.strides_bytes.push_back(view.type.bytes);
  return view;
}

/// Python's exceptions for textune's are in the package, which has loaded this module.
void raise_in_python(const char* type, const char* message, int status) {
  const nb::object error = nb::module_::import_("textune._program").attr(type);
  const nb::object text = nb::bytes(message).attr("decode")("utf-8", "replace");
  PyErr_SetObject(error.ptr(), error(text, status).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const ArgumentTypeError& error) {
    raise_in_python("ArgumentTypeError", error.what(), 2);
  } catch (const InputError& error) {
    raise_in_python("InputError", error.what(), 2);
  } catch (const UnavailableError& error) {
    raise_in_python("Error", error.what(), 3);
  } catch (const nb::builtin_exception&) {
    throw;
  } catch (const std::runtime_error& error) {
    raise_in_python("Error", error.what(), 1);
  }
}

void add_array(HeldCall& call, const std::string& name, nb::handle source,
               const std::string& device, bool is_written, bool is_output) {
  nb::ndarray<nb::ro> array;
  nb::ndarray<> writable;
  if (is_written ? !nb::try_cast(source, writable, false) : !nb::try_cast(source, array, false)) {
    throw ArgumentTypeError(name + (is_written ? ": it is written; give a writable array of numbers"
                                               : ": give an array of numbers"));
  }
  if (is_written) array = nb::ndarray<nb::ro>(writable);
  if (device.empty() != (array.device_type() == nb::device::cpu::value))
    throw InputError(name + ": it doesn't lie where its __dlpack_device__ says; copy it");
  ArrayView view = view_of(name, array);
  view.device = device;
  (is_output ? call.outputs : call.arrays)[name] = std::move(view);
  call.held.push_back(std::move(array));
}

auto described_parameters(const Runner& runner) {
  std::vector<std::tuple<std::string, std::string, std::string>> list;
  for (const CallParameter& parameter : runner.parameters())
    list.emplace_back(parameter.name, name_of(parameter.role), parameter.type.name());
  return list;
}

auto described_outputs(Runner& runner, const HeldCall& call, Runner::Binding binding) {
  std::vector<std::tuple<std::string, std::string, ArraySides>> list;
  for (OutputArray& output : runner.outputs_of(call, binding))
    list.emplace_back(std::move(output.name), output.type.name(), std::move(output.shape));
  return list;
}

/// An output in device memory, for a library that textune can't ask to make one.
nb::ndarray<nb::array_api> new_output(nb::handle runner_object, const HeldCall& call,
                                      const std::string& name, Runner::Binding binding,
                                      int device_kind, int device_index) {
  struct Memory {
    nb::object runner;
    Runner::Binding binding = 0;
    ~Memory() { nb::inst_ptr<Runner>(runner)->release(binding); }
  };
  auto& runner = nb::cast<Runner&>(runner_object);
  std::unique_ptr<Memory> memory(new Memory{nb::borrow(runner_object)});
  OutputArray output;
  std::uintptr_t address = 0;
  {
    const nb::gil_scoped_release unlocked;
    const std::vector<OutputArray> outputs = runner.outputs_of(call, binding);
    output = *std::ranges::find(outputs, name, &OutputArray::name);
    const std::int64_t elements = dense_host_view(nullptr, output.type, output.shape).elements();
    std::tie(memory->binding, address) = runner.allocate(elements * output.type.bytes);
  }
  using Code = nb::dlpack::dtype_code;
  const Code code = output.type.kind == ChannelKind::floating         ? Code::Float
                    : output.type.kind == ChannelKind::signed_integer ? Code::Int
                                                                      : Code::UInt;
  const std::vector<std::size_t> shape(output.shape.begin(), output.shape.end());
  const nb::capsule owner(memory.release(),
                          [](void* held) noexcept { delete static_cast<Memory*>(held); });
  // NOLINTNEXTLINE(performance-no-int-to-ptr): only the device follows this address.
  return {reinterpret_cast<void*>(address),
          shape.size(),
          shape.data(),
          owner,
          nullptr,
          {static_cast<std::uint8_t>(code), static_cast<std::uint8_t>(8 * output.type.bytes), 1},
          device_kind,
          device_index};
}

void define_runner(nb::module_& module) {
  nb::class_<Runner>(module, "Runner")
      .def(
          "__init__",
          [](Runner* self, const std::string& results, const std::string& device,
             const std::string& case_id) {
            new (self) Runner(parse_results(results, "the results"), {device, case_id, true});
          },
          WithoutGil())
      .def("device",
           [](const Runner& self) { return std::pair(self.device().id, self.device().name); })
      .def("case_ids",
           [](const Runner& self) {
             std::vector<std::string> ids;
             for (const Tuned& tuned : self.cases()) ids.push_back(tuned.case_id);
             return ids;
           })
      .def("parameters", described_parameters)
      .def("warnings", &Runner::warnings)
      .def("outputs_of", described_outputs, WithoutGil())
      .def(
          "run",
          [](Runner& self, const HeldCall& call, Runner::Binding binding) {
            RunReport report = self.run(call, binding);
            return std::pair(std::move(report.case_id), std::move(report.fallback));
          },
          WithoutGil())
      .def(
          "keep",
          [](Runner& self, const HeldCall& call, Runner::Binding binding) {
            return self.keep(call, binding);
          },
          WithoutGil())
      .def("new_output", new_output)
      .def("release", &Runner::release, WithoutGil());
}

}  // namespace
}  // namespace textune

NB_MODULE(_native, module) {
  using namespace textune;
  // A function may well be alive when the interpreter ends.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  nb::class_<HeldCall>(module, "Call")
      .def(nb::init<>())
      .def("add_array", add_array)
      .def("add_scalar",
           [](HeldCall& call, const std::string& name, std::vector<double> numbers) {
             call.scalars[name] = std::move(numbers);
           })
      .def_rw("output_extent", &HeldCall::output_extent)
      .def_rw("stream", &HeldCall::stream)
      .def_rw("waits", &HeldCall::waits);
  define_runner(module);
}

#pragma once

#include <cuda.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>

// The stand-in's rules come from cuda.h and the Programming Guide, never from textune's own.
namespace stand_in {

struct Failure {
  CUresult code;
  std::string why;
};

inline void require(bool holds, const char* rule, CUresult code = CUDA_ERROR_INVALID_VALUE) {
  if (!holds) throw Failure{code, rule};
}

/// Anything that the API hands out a handle to.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

struct Allocation;
struct Texture;

/// One GPU's primary context. All its streams share one queue, which runs only when the host
/// waits: a result that is read too early, or a texture destroyed too early, then shows.
struct Context {
  int gpu = 0;
  int retains = 0;
  Failure sticky{CUDA_SUCCESS};
  std::size_t used_bytes = 0;
  std::deque<std::function<void()>> queue;
  std::map<CUdeviceptr, std::shared_ptr<Allocation>> memory;
  std::map<const void*, std::shared_ptr<Object>> objects;
  std::map<CUtexObject, std::shared_ptr<Texture>> textures;

  void enqueue(CUstream stream, std::function<void()> command);
  /// Runs the queue. Throws the error that then sticks, if there is one.
  void drain();

  template <class Handle, class T>
  Handle add(const std::shared_ptr<T>& object) {
    objects[object.get()] = object;
    return reinterpret_cast<Handle>(object.get());
  }

  template <class T>
  std::shared_ptr<T> find(const void* handle) const {
    const auto found = objects.find(handle);
    auto object = found == objects.end() ? nullptr : std::dynamic_pointer_cast<T>(found->second);
    require(object != nullptr, "the handle is stale, or not of this context",
            CUDA_ERROR_INVALID_HANDLE);
    return object;
  }
};

/// Runs an API function's body once the driver is started, and turns a Failure into its code.
CUresult with_driver(const std::function<void()>& body);
/// The same for a function that needs a current and unharmed context.
CUresult with_context(const std::function<void(Context&)>& body);

int gpu_count();
int compute_capability();  ///< 90 for sm_90
std::size_t memory_bytes();
int attribute(CUdevice_attribute name);
long long clock_ns();

}  // namespace stand_in

// One of CUDA's texture calls, with its arguments.
enum Geometry { d1, d1_buffer, d1_array, d2, d2_array, d3, cube, cube_array };
enum Form { plain, at_lod, by_gradients, by_index, gather };
struct Call {
  float x, y, z;
  int number;  // The layer, the index of tex1Dfetch, or the channel of a gather.
  float lod;
  Gradients g;
};

// The type of one channel of T, which is a number or one of CUDA's vectors.
template <class T>
__device__ auto channel_of(T* vector, int) -> decltype(vector->x);
template <class T>
__device__ T channel_of(T* number, long);

// A channel that the texture lacks reads 0, except for BC6H's alpha. Narrowed storage holds an
// integer only roughly.
template <class Channel, class Input, class Value>
FUNCTION Channel channel_at(const Value& v, int c) {
  if (c >= Input::channels) return Input::channels == 3 ? 1 : 0;
  if (Channel(0.5f) != 0) return (Channel)v.c[c];
  const auto whole = Input::is_narrowed ? rint(v.c[c]) : v.c[c];
  return Input::is_signed ? (Channel)(int)whole : (Channel)(u32)whole;
}

// Finds the first texel of a gather. The texture unit rounds the coordinate to 1/256 of a texel.
template <class Input>
FUNCTION int gather_start(const textune_view& view, int axis, float at) {
  if (Input::is_normalized) at *= (float)view.chosen.descriptor.base.size[axis];
  return floor_to_int(fminf(fmaxf(at - (0.5f - 1.0f / 512), -1e9f), 1e9f));
}

template <Form form, class Input, class T>
FUNCTION void read_input(const textune_view& view, const Call& call, T* result) {
  typedef decltype(channel_of(result, 0)) Channel;
  Channel channels[sizeof(T) / sizeof(Channel)];
  const int count = sizeof(T) / sizeof(Channel);
  if (form == gather) {
    const int x = gather_start<Input>(view, 0, call.x), y = gather_start<Input>(view, 1, call.y);
    // A gather runs anticlockwise from the texel at (x, y + 1).
    UNROLL for (int k = 0; k < count; ++k) {
      const auto v = Input::texel(view, x + (k == 1 || k == 2), y + (k < 2));
      channels[k] = 0;
      UNROLL for (int c = 0; c < Input::channels; ++c) {
        if (c == call.number) channels[k] = channel_at<Channel, Input>(v, c);
      }
    }
  } else if (form == by_index) {
    const bool inside = (u32)call.number < (u32)view.chosen.descriptor.base.size[0];
    UNROLL for (int c = 0; c < count; ++c) channels[c] = 0;
    if (inside) {
      const auto v = Input::texel(view, call.number, 0);
      UNROLL for (int c = 0; c < count; ++c) channels[c] = channel_at<Channel, Input>(v, c);
    }
  } else {
    // The texture unit takes a layer as unsigned, so a negative one is the last.
    const auto v = Input::sample(view, form, call, (int)min((u32)call.number, 0x7fffffffu));
    UNROLL for (int c = 0; c < count; ++c) channels[c] = channel_at<Channel, Input>(v, c);
  }
  memcpy(result, channels, sizeof(T));
}

// Serves the call if the texture is this input, and returns true. An input that lies in the very
// texture that the call expects only sets `real`, and leaves the call to CUDA.
template <Geometry geometry, Form form, class Input, class T>
FUNCTION bool serves(const textune_texture& texture, const Call& call, T* result, u64* real) {
  if ((int)Input::type != (int)geometry || texture.handle != TEXTUNE_FIRST_HANDLE + Input::number)
    return false;
  if (Input::is_native(texture.view)) {
    *real = texture.view.chosen.planes[0];
    return false;
  }
  read_input<form, Input>(texture.view, call, result);
  return true;
}

// Says which input is at this offset in a kernel's parameter. The compiler then knows it wherever
// the handle goes, and drops the tests above.
template <int input, int offset, class Parameter>
FUNCTION Parameter holding_input(Parameter parameter) {
  textune_texture* texture = (textune_texture*)((char*)&parameter + offset);
  texture->handle = TEXTUNE_FIRST_HANDLE + input;
  return parameter;
}

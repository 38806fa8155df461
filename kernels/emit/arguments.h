// A kernel's arguments, by their addresses, as both APIs take them.

typedef struct {
  const void* values[64];
  size_t sizes[64];
  int count;
} textune_arguments;

static inline void textune_add(textune_arguments* arguments, const void* value, size_t size) {
  arguments->values[arguments->count] = value;
  arguments->sizes[arguments->count++] = size;
}

static inline void textune_add_buffer(textune_arguments* arguments, const void* handle) {
  textune_add(arguments, handle, sizeof(textune_pointer));
}

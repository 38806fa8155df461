// Bringing the storage up to date with the source.

// Queues whatever the variant needs after you have changed the sources' texels: building mips,
// converting and copying. Where the variant's error depends on the data, it also checks the data,
// and waits for the stream to do so. While the data would break the limit, `image->match` is
// TEXTUNE_FALLBACK and plain global loads stand in.
static inline textune_error textune_update(textune_image* image, textune_stream stream) {
  int falls_back = 0;
  for (int input = 0; input < TEXTUNE_INPUTS; ++input) {
    TEXTUNE_TRY(textune_update_storage(&image->context, &image->stage[input], stream));
#if TEXTUNE_HAS_SPARES
    const textune_stage* stage = &image->stage[input];
    falls_back |= stage->falls_back;
    // The kernels of other source files can't see constant memory, and always need its spare.
    if (stage->method.has_spare && (stage->falls_back || stage->method.storage == TEXTUNE_CONSTANT))
      TEXTUNE_TRY(
          textune_update_storage(&image->context, &image->stage[TEXTUNE_INPUTS + input], stream));
#endif
  }
  image->match = falls_back ? TEXTUNE_FALLBACK : image->match_of_choice;
#if TEXTUNE_HAS_VIEWS
#ifdef TEXTUNE_VARIANT
  if (falls_back) return TEXTUNE_UNSUPPORTED;
#endif
#endif
  return TEXTUNE_SUCCESS;
}

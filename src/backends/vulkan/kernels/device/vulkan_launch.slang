// What every Vulkan kernel learns of its launch. This text follows each program, and is followed
// by an entry point for each kernel. program.cpp has the host's side.

[vk::constant_id(0)] const int textune_block_width = 1;
[vk::constant_id(1)] const int textune_block_height = 1;
[vk::constant_id(2)] const int textune_block_depth = 1;
[vk::constant_id(3)] const int textune_watches_loops = 0;

// A grid that is past the device's limit is dispatched in parts, each with its own first block.
struct TextuneDispatch {
  uint3 textune_first_block;
  uint textune_two;
  uint* textune_loop_was_cut;
};
[vk::push_constant] ConstantBuffer<TextuneDispatch> textune_dispatch;

[ForceInline] uint3 textune_thread_id() {
  return spirv_asm { result:$$uint3 = OpLoad builtin(LocalInvocationId:uint3) };
}

[ForceInline] uint3 textune_block_id() {
  return textune_dispatch.textune_first_block +
         spirv_asm { result:$$uint3 = OpLoad builtin(WorkgroupId:uint3) };
}

// The copy hides that these are constants, of which Slang would make invalid composites.
[ForceInline] int textune_block_size(int axis) {
  const int size = axis == 0 ? textune_block_width : axis == 1 ? textune_block_height : textune_block_depth;
  return spirv_asm { result:$$int = OpCopyObject $size };
}

[ForceInline] uint3 textune_global_id() {
  const uint3 size = uint3(textune_block_size(0), textune_block_size(1), textune_block_size(2));
  return textune_dispatch.textune_first_block * size +
         spirv_asm { result:$$uint3 = OpLoad builtin(GlobalInvocationId:uint3) };
}

// Unless it is told otherwise, a driver may assume that no value is NaN or infinite.
[ForceInline] void textune_begin() {
#if TEXTUNE_KEEPS_NAN
  spirv_asm {
    OpExtension "SPV_KHR_float_controls";
    OpCapability SignedZeroInfNanPreserve;
    OpExecutionMode __entryPoint SignedZeroInfNanPreserve 32;
#if TEXTUNE_KEEPS_NAN == 64
    OpExecutionMode __entryPoint SignedZeroInfNanPreserve 64;
#endif
  };
#endif
}

// Some drivers give all of a thread's loops one budget of iterations, and once that is spent they
// end every loop after its first. This last loop of two iterations shows whether that has happened.
[ForceInline] void textune_end() {
  if (textune_watches_loops == 0) return;
  uint textune_value = 1;
  for (uint textune_round = 0; textune_round < textune_dispatch.textune_two; ++textune_round)
    textune_value = textune_value * textune_value + 1;
  if (textune_value != 5) *textune_dispatch.textune_loop_was_cut = 1;
}

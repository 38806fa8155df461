// Prints an OpenCL header's pattern fields and table for the sizes `in` and `out`, on the host
// alone. The file that includes this one defines those two, and `given`, which may be null.
#include <vector>

int main() {
  tuned_image image = {};
  image.choice = tuned_choice_of(0);
  image.stage[0].source = {nullptr, in[0], in[1], in[2]};
  tuned_offer_pattern(&image);
  const tuned_pattern pattern = tuned_pattern_to_run(&image, &image.choice.pattern, out);
  fwrite(&pattern, sizeof pattern, 1, stdout);
#ifdef MAKES_TABLE
  std::vector<float> table(tuned_make_table(&image, out[0], out[1], out[2], given, nullptr));
  tuned_make_table(&image, out[0], out[1], out[2], given, table.data());
  fwrite(table.data(), sizeof(float), table.size(), stdout);
#endif
}

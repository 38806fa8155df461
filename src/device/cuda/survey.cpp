#include "device/backend.hpp"
namespace textune {
Survey survey_cuda() { return {}; }
}  // namespace textune

// Occupies the stream until the host has queued what is to be timed, so that the time between
// the events holds none of the host's delays. It gives up after about a tenth of a second: a host
// that is itself waiting for the stream must not hang.
struct HoldState {
  unsigned int released;
  unsigned int timeouts_in_a_row;
};

extern "C" __global__ void hold_stream(volatile HoldState* state, unsigned int ticket) {
  const long long start = clock64();
  bool waiting = true;
  while (waiting && clock64() - start < 200000000) waiting = (int)(state->released - ticket) < 0;
  state->timeouts_in_a_row = waiting ? state->timeouts_in_a_row + 1 : 0;
}

// Warpscope calls this.
void launch_life_step(const unsigned char* in, unsigned char* out, int width,
                      int height, size_t pitch, bool torus, unsigned birth,
                      unsigned survival) {
  step_life(in, out, width, height, pitch, torus, birth, survival, 0, height);
}

// SIZE is the side of a frame.
int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 2048, 8192), depth = 7;
  const size_t pixels = size_t(side) * side;
  std::mt19937 random(1);
  std::vector<float> frames(depth * pixels);
  for (float& value : frames) value = random() % 65536;

  const int threads = 256;
  const int blocks = std::min<size_t>((pixels + threads - 1) / threads, 1024);
  const DeviceArray<float> in(frames), out(pixels),
      work(depth * blocks * threads);
  const auto launch = [&] {
    sort_frames(in.data, out.data, pixels, pixels, depth, true, work.data,
                blocks, threads);
  };
  launch();

  const std::vector<float> medians = out.download();
  size_t wrong = 0;
  for (size_t p = 0; p < pixels; ++p) {
    float column[depth];
    for (int z = 0; z < depth; ++z) column[z] = frames[z * pixels + p];
    std::sort(column, column + depth);
    wrong += medians[p] != column[depth / 2];
  }
  return finish(wrong, pixels, launch);
}

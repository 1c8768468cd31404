// SIZE is the side of the grid of pixels, which has twice as many samples.
int main(int argc, char** argv) {
  const int side = size_argument(argc, argv, 768, 4096);
  const int pixels = side * side, count = 2 * side;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> anywhere(0, 1);
  std::vector<float2> samples(count);
  for (float2& sample : samples) sample = {anywhere(random), anywhere(random)};
  std::vector<float> centres(side);
  for (int i = 0; i < side; ++i) centres[i] = (i + 0.5f) / side;

  const DeviceArray<float2> points(samples);
  const DeviceArray<float> axis(centres), squared(pixels);
  const DeviceArray<int> nearest(pixels);
  const auto launch = [&] {
    find_nearest(points.data, 0, count, axis.data, axis.data, side, 0, pixels,
                 squared.data, nearest.data);
  };
  launch();

  // Of two samples that are equally near but for rounding, either is right.
  const std::vector<float> distances = squared.download();
  const std::vector<int> numbers = nearest.download();
  size_t wrong = 0;
  for (int p = 0; p < pixels; ++p) {
    const auto distance_to = [&](int i) {
      const double dx = samples.at(i).x - centres[p % side];
      const double dy = samples.at(i).y - centres[p / side];
      return dx * dx + dy * dy;
    };
    double least = INFINITY;
    for (int i = 0; i < count; ++i) least = std::min(least, distance_to(i));
    wrong += !(std::abs(distances[p] - least) <= 1e-5 * least &&
               distance_to(numbers[p]) <= least * (1 + 1e-5));
  }
  return finish(wrong, pixels, launch);
}

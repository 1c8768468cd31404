// Warpscope calls this.
void launch_distance_map(const float2* samples, const float* column_x,
                         const float* row_y, float* squared, int* nearest,
                         int width, int height, int count) {
  find_nearest(samples, 0, count, column_x, row_y, width, 0, width * height,
               squared, nearest);
}

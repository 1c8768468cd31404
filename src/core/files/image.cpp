#include "core/files/image.hpp"

#include <png.h>

#include <string>

#include "core/error.hpp"
#include "core/files/output_file.hpp"

namespace warpscope {

void write_png(const Image& image, const std::filesystem::path& path) {
  png_image header{.version = PNG_IMAGE_VERSION,
                   .width = static_cast<png_uint_32>(image.width),
                   .height = static_cast<png_uint_32>(image.height),
                   .format = PNG_FORMAT_RGBA};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string bytes(size, '\0');
  if (png_image_write_to_memory(&header, bytes.data(), &size, 0, image.pixels.data(), 0, nullptr) == 0) {
    throw MachineError(path.string() + ": cannot encode the picture: " + header.message);
  }
  bytes.resize(size);
  OutputFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace warpscope

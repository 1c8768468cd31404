#include "user_code/contract/launcher.hpp"

namespace warpscope::user_code {

Words PlacedCall::place(Launcher& launcher, const Call& call) {
  Words words;
  for (const Array& array : call.arrays) {
    const std::size_t index = words.size();
    if (index == arrays_.size()) arrays_.emplace_back(launcher, array.bytes(), std::byte{0});
    if (arrays_[index].bytes() < array.bytes()) arrays_[index] = GuardedArray(launcher, array.bytes(), std::byte{0});
    words.push_back(arrays_[index].address());
    if (array.output) {
      launcher.fill(words.back(), usual_poison, array.bytes());
    } else {
      launcher.put(words.back(), std::span(array.data, array.bytes()));
    }
  }
  words.insert(words.end(), call.numbers.begin(), call.numbers.end());
  return words;
}

void PlacedCall::fetch(Launcher& launcher, const Call& call) const {
  for (std::size_t index = 0; index < call.arrays.size(); ++index) {
    const Array& array = call.arrays[index];
    if (array.output) launcher.get(arrays_[index].address(), std::span(array.data, array.bytes()));
  }
}

}  // namespace warpscope::user_code

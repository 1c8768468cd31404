#include "simulator/execution/device.hpp"

#include "ptx/module.hpp"

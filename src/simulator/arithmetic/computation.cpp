#include "simulator/arithmetic/computation.hpp"

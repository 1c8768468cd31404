#include "simulator/messages/messages.hpp"

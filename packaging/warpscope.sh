#!/bin/sh
# Starts Warpscope. X11 and OpenGL are the system's, since each must match the system's own data and drivers.
# A server may have neither. The commands then load copies that come with the package, and never call them.
tree=$(dirname "$(readlink -f "$0")")/..
if LD_TRACE_LOADED_OBJECTS=1 "$tree/libexec/warpscope" | grep -q 'libGL.so.1 => not found'; then
  export LD_LIBRARY_PATH="$tree/lib/warpscope/headless${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
fi
exec "$tree/libexec/warpscope" "$@"

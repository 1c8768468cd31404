# The MPI of `./run mpi`, which installs it into .conda-mpi/. Apart from .conda/, it cannot get in the way of a site's.
name: warpscope-mpi
channels:
  - conda-forge
dependencies:
  - mpich=4.3=h*

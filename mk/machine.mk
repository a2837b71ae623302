# What this machine has. Before make reads on, missing packages are installed and mk/scripts/find-parts
# writes down which optional parts can be built, and with what flags.

PACKAGES := build-essential libfftw3-dev libgsl-dev libyaml-dev libjansson-dev zlib1g-dev
ifneq ($(filter test test-c bundle sanitize lint packages $(TESTS),$(MAKECMDGOALS)),)
PACKAGES += libcriterion-dev
endif
ifneq ($(filter test test-c test-python sanitize packages $(TESTS),$(MAKECMDGOALS)),)
PACKAGES += gnuplot-nox
endif
ifneq ($(filter mpi lint,$(MAKECMDGOALS)),)
PACKAGES += libopenmpi-dev openmpi-bin
MPI := 1
endif
OPTIONAL_PACKAGES := $(if $(filter run,$(MAKECMDGOALS)),gnuplot-nox) \
    $(if $(filter 0,$(HDF5))$(HDF5_LIBS),,pkgconf libhdf5-dev)

# The settings as the user gave them, before the defaults that were found.
SETTINGS := $(foreach name,APT CC CPPFLAGS LDFLAGS NVCC NVCCFLAGS CUDA CUDA_ARCH MPI MPICC \
    HDF5 HDF5_CFLAGS HDF5_LIBS,$(name)='$(subst ','\'',$($(name)))')

.PHONY: packages

packages:
	@$(SETTINGS) mk/scripts/install-packages $(PACKAGES)
	@$(SETTINGS) mk/scripts/install-packages $(OPTIONAL_PACKAGES) || true

# Make starts again when this file changes. A dry run, and goals that compile nothing, leave it be.
COMPILING_GOALS := $(filter-out clean dist uninstall format check-format,$(or $(MAKECMDGOALS),all))
DRY_RUN := $(findstring n,$(filter-out --%,$(firstword -$(MAKEFLAGS))))
ifeq ($(MAKE_RESTARTS)$(DRY_RUN)$(if $(COMPILING_GOALS),,none),)
$(BUILD)/parts.mk: packages
	@mkdir -p $(@D)
	@$(SETTINGS) mk/scripts/find-parts > $@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@
include $(BUILD)/parts.mk
else
-include $(BUILD)/parts.mk
endif

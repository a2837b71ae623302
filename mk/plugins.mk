# The example plugins, which need only the public header, those with planted faults, and what
# was written for earlier releases.

PLUGINS := $(BUILD)/plugins
COMPILE_PLUGIN = $(CC) -std=gnu17 -O2 $(WARNINGS) -shared -fPIC -Iinclude $(CFLAGS) $(LDFLAGS)
PLANTED_SOURCES := $(wildcard tests/faults/*.c)
SCALED_SOURCE := tests/faults/scaled/main.c
CONDITIONAL_SOURCES := $(wildcard tests/faults/conditional/*.c)
VERLET_SOURCES := $(wildcard tests/faults/verlet/*.c)
FAULTY_PLUGINS := $(PLUGINS)/planted.so $(PLUGINS)/conditional.so $(PLUGINS)/verlet.so
TEST_PLUGINS := $(PLUGINS)/minimal.so $(PLUGINS)/planted.so $(if $(filter 1,$(CUDA)),$(PLUGINS)/cuda.so)
TEST_PLUGINS += $(PLUGINS)/plugin-then.so $(PLUGINS)/gauss_mesh.so
CLIENTS := $(PLUGINS)/client-then $(PLUGINS)/client-now
WRAPPERS := $(PLUGINS)/wrapper-then $(PLUGINS)/wrapper-then.so
LAMMPS_CFLAGS ?= $$(pkg-config --cflags liblammps | sed 's/-I/-isystem /g')

.PHONY: plugins faults lammps-package

plugins: $(TEST_PLUGINS) $(PLUGINS)/lammps.so

# FAULTS=all also shows which other cases catch each.
faults: $(PROGRAM) $(FAULTY_PLUGINS) $(BUILD)/scaled-forces
	@tests/faults/catch $(PROGRAM) $(PLUGINS)/planted.so tests/faults/planted.txt $(FAULTS)
	@tests/faults/catch $(PROGRAM) $(PLUGINS)/conditional.so tests/faults/conditional/planted.txt $(FAULTS)
	@tests/faults/catch $(PROGRAM) $(PLUGINS)/verlet.so tests/faults/verlet/planted.txt $(FAULTS)
	@$(BUILD)/scaled-forces cases

lammps-package:
	@mk/scripts/install-packages pkgconf liblammps-dev

$(PLUGINS)/minimal.so: examples/plugins/minimal.c include/fieldcheck.h
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE_PLUGIN) $< -lm -o $@

$(PLUGINS)/gauss_mesh.so: examples/plugins/gauss_mesh.c include/fieldcheck.h
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE_PLUGIN) $< -lfftw3 -lm -o $@

$(PLUGINS)/lammps.so: examples/plugins/lammps.c include/fieldcheck.h | lammps-package
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE_PLUGIN) $(LAMMPS_CFLAGS) $< $$(pkg-config --libs liblammps) -o $@

$(PLUGINS)/cuda.so: examples/plugins/cuda.cu include/fieldcheck.h
	@mkdir -p $(@D)
	$(call say,NVCC,$<) $(NVCC) $(CUDA_HOST_COMPILER) -O2 $(GENCODE) $(CUDA_WARNINGS) $(NVCCFLAGS) \
	    -shared -Xcompiler -fPIC -Iinclude $< -o $@

RELEASED := tests/compat/0.1

$(PLUGINS)/plugin-then.so: $(RELEASED)/plugin.c
	@mkdir -p $(@D)
	$(call say,CC,$<) $(CC) -shared -fPIC -I$(RELEASED) $< -lm -o $@

$(PLUGINS)/client-then: HEADERS := $(RELEASED)
$(PLUGINS)/client-now: HEADERS := include
$(CLIENTS): $(RELEASED)/client.c $(PUBLIC)/$(SONAME)
	@mkdir -p $(@D)
	$(call say,CC,$@) $(CC) $(SANITIZERS) $(WARNINGS) -I$(HEADERS) $^ $(LDFLAGS) -o $@ \
	    -Wl,-rpath,'$$ORIGIN/../public'

$(PLUGINS)/wrapper-then: KIND := -DMAIN
$(PLUGINS)/wrapper-then.so: KIND := -shared -fPIC
$(WRAPPERS): $(RELEASED)/wrapper.c $(PUBLIC)/$(SONAME)
	@mkdir -p $(@D)
	$(call say,CC,$@) $(CC) $(SANITIZERS) $(WARNINGS) $(KIND) -I$(RELEASED) $^ $(LDFLAGS) -o $@ \
	    -Wl,-rpath,'$$ORIGIN/../public'

test-c: $(WRAPPERS)

# Each has a copy of the twins to itself.
$(PLUGINS)/planted.so: $(call objects,$(PLANTED_SOURCES))
$(PLUGINS)/planted.so: WRAPPED := fc_window_weights fc_prolate_pieces fc_alias_line_of fc_mesh_convolve
$(PLUGINS)/conditional.so: $(call objects,$(CONDITIONAL_SOURCES))
$(PLUGINS)/verlet.so: $(call objects,$(VERLET_SOURCES))
$(FAULTY_PLUGINS): $(call objects,$(call sources,core reference,%.c))
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -shared -Wl,-Bsymbolic $(WRAPPED:%=-Wl,--wrap=%) $^ \
	    -lfftw3_threads -lfftw3 -lgsl -lgslcblas -lm -o $@

$(BUILD)/scaled-forces: $(call objects,$(SCALED_SOURCE)) $(RUNNER_OBJECTS) $(LIBRARY)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) -o $@

FAULT_SOURCES := $(PLANTED_SOURCES) $(CONDITIONAL_SOURCES) $(VERLET_SOURCES) $(SCALED_SOURCE)
-include $(patsubst %.o,%.d,$(call objects,$(FAULT_SOURCES)))

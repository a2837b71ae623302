# The Python package, laid out in $(BUILD)/python as a wheel holds it. See docs/python.md.

PACKAGE := $(BUILD)/python/fieldcheck
PACKAGE_LIBRARY := $(PACKAGE)/lib/libfieldcheck-python.so
BRIDGE_SOURCES := $(wildcard python/bridge/*.c)
BRIDGE_HEADERS := $(wildcard python/bridge/*.h)
BRIDGE_OBJECTS := $(call objects,$(BRIDGE_SOURCES))
# Links, so that an edit needs no build.
PACKAGE_SOURCES := $(patsubst python/%,$(BUILD)/python/%,$(wildcard python/fieldcheck/*.py python/fieldcheck/py.typed))
PACKAGE_DATA := $(addprefix $(PACKAGE)/share/fieldcheck/,cases plots bench/cases bench/suite examples)
PACKAGE_CONTENTS := $(PACKAGE_LIBRARY) $(PACKAGE)/bin/fieldcheck $(PACKAGE)/_declarations.py \
    $(PACKAGE_SOURCES) $(PACKAGE_DATA)

# Without a PYTHON of the user's, which needs python/requirements.txt, make keeps its own.
VENV := $(BUILD)/venv
ifndef PYTHON
PYTHON := $(VENV)/bin/python
PYTHON_READY := $(VENV)/requirements.txt
endif
# For pytest, such as -k solver or --require-gpu.
PYTEST_FLAGS ?=

.PHONY: python stage-python test-python

python: $(PACKAGE_CONTENTS)

# For pip: a copy under STAGE, without links.
stage-python: $(PACKAGE_CONTENTS)
	@tar -C $(BUILD)/python -ch --exclude=__pycache__ $(PACKAGE_CONTENTS:$(BUILD)/python/%=%) | tar -C '$(STAGE)' -x
	@strip --strip-debug '$(STAGE)'/fieldcheck/bin/* '$(STAGE)'/fieldcheck/lib/*

test-python: python $(PYTHON_READY)
	PYTHONPATH='$(abspath $(BUILD))/python'$${PYTHONPATH:+:$$PYTHONPATH} OMP_WAIT_POLICY=passive \
	    '$(PYTHON)' -m pytest $(PYTEST_FLAGS)

$(VENV)/requirements.txt: python/requirements.txt
	@$(SETTINGS) mk/scripts/install-packages python3-venv
	$(call say,VENV,$(VENV)) python3 -m venv $(VENV)
	@$(VENV)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	@cp $< $@

# It keeps its CUDA run time to itself, since PyTorch and others load their own.
$(PACKAGE_LIBRARY): $(BRIDGE_OBJECTS) $(RUNNER_OBJECTS) $(LIBRARY_OBJECTS) $(BUILD)/link.stamp
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -shared -Wl,-soname,$(@F),--no-undefined,-Bsymbolic-functions,--exclude-libs,ALL \
	    $(filter %.o,$^) $(LIBS) -o $@

$(PACKAGE)/bin/fieldcheck: $(call objects,runner/cli/main.c) $(PACKAGE_LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ -o $@

# The objects stand for every header that those of the bridge include.
$(PACKAGE)/_declarations.py: mk/scripts/declare.py include/fieldcheck.h $(BRIDGE_HEADERS) $(BRIDGE_OBJECTS) \
    $(PYTHON_READY)
	@mkdir -p $(@D)
	$(call say,CFFI,$@) $(CC) -std=c17 -I. -Iinclude -E -dD $(addprefix -include ,$(filter %.h,$^)) -x c /dev/null | \
	    '$(PYTHON)' $< $@ > /dev/null

link_to_source = @mkdir -p $(@D) && ln -sfnr $| $@

$(PACKAGE_SOURCES): $(BUILD)/%: | %
	$(link_to_source)

$(PACKAGE_DATA): $(PACKAGE)/share/fieldcheck/%: | %
	$(link_to_source)

-include $(BRIDGE_OBJECTS:.o=.d)

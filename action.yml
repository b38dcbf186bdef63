name: Run on Foothill
description: Builds and tests software for Ascend NPUs on an ordinary Linux runner.

inputs:
  run:
    description: The shell commands that build and test your project.
    required: true
  check:
    description: FOOTHILL_CHECK. With 1, whatever a device is known to refuse is an error.
    default: "1"
  devices:
    description: FOOTHILL_DEVICES, the number of devices that programs find.
    default: "1"
  soc:
    description: FOOTHILL_SOC, the chip that is modelled.
    default: ascend910b

runs:
  using: composite
  steps:
    # A wheel holds for these sources, this Python and this C library.
    - id: wheel
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        echo "key=$({
          find CMakeLists.txt cmake include pyproject.toml python src tools -type f -print0 |
            sort -z | xargs -0 sha256sum
          python3 --version
          ldd --version
          uname -m
        } | sha256sum | cut -c -32)" >>"$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/foothill-wheel
        key: foothill-${{ steps.wheel.outputs.key }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/build_wheel.sh" "$RUNNER_TEMP/foothill-wheel"'
    # Saved now, so that a failing test does not cost the next run another build.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/foothill-wheel
        key: foothill-${{ steps.wheel.outputs.key }}
    - shell: bash
      env:
        COMMANDS: ${{ inputs.run }}
        FOOTHILL_CHECK: ${{ inputs.check }}
        FOOTHILL_DEVICES: ${{ inputs.devices }}
        FOOTHILL_SOC: ${{ inputs.soc }}
      run: '"$GITHUB_ACTION_PATH/tools/run_on_wheel.sh" "$RUNNER_TEMP"/foothill-wheel/*.whl "$COMMANDS"'

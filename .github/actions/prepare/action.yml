name: Prepare
description: Installs Rust, and restores what the same job has built and fetched before
inputs:
  job:
    description: A name that tells this job's cache from those of the others
    required: true
runs:
  using: composite
  steps:
    - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      shell: bash
    - uses: actions/cache@v5
      with:
        path: |
          ~/.cargo/registry
          ~/.cache/phong-lab
          target
        key: ${{ inputs.job }}-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.*') }}
        restore-keys: ${{ inputs.job }}-${{ env.RUSTUP_TOOLCHAIN }}-

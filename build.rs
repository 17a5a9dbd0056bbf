//! With the `embed` feature, builds the browser's half of the app and packs it for the binary to carry.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    // Not the CARGO_FEATURE_EMBED variable: the nested cargo inherits that and would nest again.
    #[cfg(feature = "embed")]
    embed::build()?;
    Ok(())
}

#[cfg(feature = "embed")]
mod embed {
    use std::fmt::Write as _;
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::Write as _;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const TARGET: &str = "wasm32-unknown-unknown";
    const INPUTS: [&str; 10] = [
        "Cargo.lock",
        "public",
        "src/api",
        "src/client",
        "src/export",
        "src/lib.rs",
        "src/protocol.rs",
        "src/puzzle",
        "src/ui",
        "style",
    ];

    pub fn build() -> Result<()> {
        for input in INPUTS {
            println!("cargo::rerun-if-changed={input}");
        }
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let release = env::var("PROFILE")? == "release";

        let mut assets = bind_wasm(&compile_wasm(&out, release)?, &out, release)?;
        assets.push(("style/main.css".into(), bundle_css()?.into_bytes()));
        for entry in fs::read_dir("public")? {
            let entry = entry?;
            assets.push((entry.file_name().to_string_lossy().into(), fs::read(entry.path())?));
        }
        assets.sort();
        write_table(&assets, &out, release)
    }

    fn compile_wasm(out: &Path, release: bool) -> Result<PathBuf> {
        // The outer cargo holds the lock on its own folder. Above OUT_DIR, `cargo clippy` and
        // `cargo build` share one wasm build.
        let folder = out.ancestors().nth(3).unwrap_or(out).join("browser");
        let (profile, profile_folder) =
            if release { ("wasm-release", "wasm-release") } else { ("dev", "debug") };
        // Not the server's flags, which may not suit the wasm. `drop_lazy_hydration` goes by v0 names.
        let mut flags = vec!["-Csymbol-mangling-version=v0"];
        // Erased views put other markers in the HTML, so both halves must agree, whatever .cargo says.
        flags.extend(env::var_os("CARGO_CFG_ERASE_COMPONENTS").map(|_| "--cfg=erase_components"));
        // For every crate, or the wasm would share generic code with those that Cargo.toml leaves unoptimised.
        flags.extend(release.then_some("-Copt-level=z"));
        let status = Command::new(env::var("CARGO")?)
            // As a cdylib alone: beside an rlib it would get no link-time optimisation.
            .args(["rustc", "--lib", "--crate-type=cdylib", "--locked", "--target", TARGET])
            .args(["--no-default-features", "--features=hydrate", "--profile", profile, "--target-dir"])
            .arg(&folder)
            .args(["--", "-Cstrip=debuginfo"])
            .env_remove("CARGO_BUILD_BUILD_DIR")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .status()?;
        if !status.success() {
            return Err(format!(
                "the wasm did not build. If its target is missing: rustup target add {TARGET}"
            )
            .into());
        }
        Ok(folder.join(TARGET).join(profile_folder).join("solveonce.wasm"))
    }

    fn bind_wasm(wasm: &Path, out: &Path, release: bool) -> Result<Vec<(String, Vec<u8>)>> {
        let folder = out.join("pkg");
        let mut bound = wasm_bindgen_cli_support::Bindgen::new()
            .input_path(wasm)
            .web(true)?
            .demangle(false)
            .remove_name_section(true)
            .remove_producers_section(release)
            .generate_output()?;
        drop_lazy_hydration(bound.wasm_mut());
        bound.emit(&folder)?;
        // Named as `cargo leptos` names them.
        Ok(vec![
            ("pkg/solveonce.js".into(), fs::read(folder.join("solveonce.js"))?),
            ("pkg/solveonce.wasm".into(), fs::read(folder.join("solveonce_bg.wasm"))?),
        ])
    }

    /// Every erased view keeps a pointer to a second, asynchronous copy of its hydration code, so the
    /// linker cannot remove it. That is a fifth of the wasm, and only `hydrate_lazy` would call it.
    fn drop_lazy_hydration(wasm: &mut walrus::Module) {
        let is_lazy =
            |name: &str| name.starts_with("_RNCINv") && name.contains("7IntoAny8into_any13hydrate_async");
        for function in wasm.funcs.iter_mut().filter(|function| function.name.as_deref().is_some_and(is_lazy))
        {
            let mut body = function.kind.unwrap_local_mut().builder_mut().func_body();
            body.instrs_mut().clear();
            body.unreachable();
        }
        walrus::passes::gc::run(wasm);
    }

    /// Replaces each `@import` line of `main.css` with its file.
    fn bundle_css() -> Result<String> {
        fs::read_to_string("style/main.css")?
            .lines()
            .filter_map(|line| line.strip_prefix("@import \"")?.strip_suffix("\";"))
            .map(|name| Ok(fs::read_to_string(Path::new("style").join(name))?))
            .collect()
    }

    /// Writes each asset in each encoding, and the Rust source that `server::assets` includes.
    fn write_table(assets: &[(String, Vec<u8>)], out: &Path, release: bool) -> Result<()> {
        let mut version = DefaultHasher::new();
        assets.hash(&mut version);
        let mut source = format!("pub(super) const VERSION: &str = \"{:016x}\";\n", version.finish());
        source.push_str("static ASSETS: &[Asset] = &[\n");
        for (index, (path, plain)) in assets.iter().enumerate() {
            let mut encodings = vec![];
            if release {
                encodings.extend([("br", brotli(plain)?), ("gzip", gzip(plain)?)]);
            }
            write!(
                source,
                "Asset {{ path: {path:?}, plain: {}, encodings: &[",
                include(out, index, "", plain)?
            )?;
            for (name, bytes) in encodings {
                write!(source, "({name:?}, {}),", include(out, index, name, &bytes)?)?;
            }
            source.push_str("] },\n");
        }
        Ok(fs::write(out.join("assets.rs"), source + "];\n")?)
    }

    fn include(out: &Path, index: usize, encoding: &str, bytes: &[u8]) -> Result<String> {
        let file = out.join(format!("asset-{index}{encoding}"));
        fs::write(&file, bytes)?;
        Ok(format!("include_bytes!({file:?})"))
    }

    fn brotli(mut plain: &[u8]) -> Result<Vec<u8>> {
        let mut packed = vec![];
        brotli::BrotliCompress(&mut plain, &mut packed, &Default::default())?;
        Ok(packed)
    }

    fn gzip(plain: &[u8]) -> Result<Vec<u8>> {
        let mut encoder = flate2::write::GzEncoder::new(vec![], flate2::Compression::best());
        encoder.write_all(plain)?;
        Ok(encoder.finish()?)
    }
}

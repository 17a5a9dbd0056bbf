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
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::Write;
    use std::path::{Path, PathBuf};
    use std::process::{Command, Stdio};
    use std::{env, fs};

    use lightningcss::rules::CssRule;
    use lightningcss::stylesheet::{MinifyOptions, ParserOptions, PrinterOptions, StyleSheet};
    use lightningcss::targets::{Browsers, Targets};
    use walkdir::WalkDir;

    type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

    const TARGET: &str = "wasm32-unknown-unknown";
    const INPUTS: [&str; 11] = [
        "Cargo.lock",
        "Cargo.toml",
        "public",
        "src/api",
        "src/client",
        "src/export",
        "src/lib.rs",
        "src/protocol",
        "src/puzzle",
        "src/ui",
        "style",
    ];

    /// Fills `$OUT_DIR/site` with every file that the server sends as an asset.
    pub fn build() -> Result<()> {
        for input in INPUTS {
            println!("cargo::rerun-if-changed={input}");
        }
        let out = PathBuf::from(env::var("OUT_DIR")?);
        let release = env::var("PROFILE")? == "release";
        let site = out.join("site");
        if site.exists() {
            fs::remove_dir_all(&site)?;
        }

        for file in files_in(Path::new("public"))? {
            write(&site.join(file.strip_prefix("public")?), &fs::read(&file)?)?;
        }
        write(&site.join("style/main.css"), bundle_css(Path::new("style/main.css"))?.as_bytes())?;

        let pkg = site.join("pkg");
        let mut wasm = compile_wasm(&out, release)?;
        if release {
            wasm = split_wasm(&wasm, &out, &pkg)?;
        }
        bind_wasm(&wasm, &pkg)?;

        println!("cargo::rustc-env=ASSETS_VERSION={:016x}", hash_files(&site)?);
        if release {
            files_in(&site)?.iter().try_for_each(|file| compress(file))?;
        }
        Ok(())
    }

    fn compile_wasm(out: &Path, release: bool) -> Result<PathBuf> {
        // The outer cargo holds the lock on its own folder. Above OUT_DIR, `cargo clippy` and
        // `cargo build` share one wasm build.
        let folder = out.ancestors().nth(3).unwrap_or(out).join("browser");
        let (profile, profile_folder, feature) =
            if release { ("wasm-release", "wasm-release", "split") } else { ("dev", "debug", "hydrate") };
        // These replace the server's flags, which may not suit the wasm. With v0 names, a size profiler can
        // tell the copies of a generic function apart.
        let mut flags = vec!["-Csymbol-mangling-version=v0"];
        // Erased views put other markers in the HTML, so both halves must agree, whatever .cargo says.
        flags.extend(env::var_os("CARGO_CFG_ERASE_COMPONENTS").map(|_| "--cfg=erase_components"));
        // For every crate, or the wasm would share generic code with those that Cargo.toml leaves unoptimised.
        flags.extend(release.then_some("-Copt-level=z"));
        let status = Command::new(env::var("CARGO")?)
            // As a cdylib alone: beside an rlib it would get no link-time optimisation.
            .args(["rustc", "--lib", "--crate-type=cdylib", "--locked", "--target", TARGET])
            .args(["--no-default-features", "--features", feature, "--profile", profile, "--target-dir"])
            .arg(&folder)
            .args(["--", "-Cstrip=debuginfo"])
            // The splitter follows the relocations to learn what refers to what.
            .args(release.then_some("-Clink-arg=--emit-relocs"))
            .env_remove("CARGO_BUILD_BUILD_DIR")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env_remove("RUSTC_WORKSPACE_WRAPPER")
            .stderr(wasm_log()?)
            .status()?;
        if !status.success() {
            return Err(format!(
                "the wasm did not build. If its target is missing: rustup target add {TARGET}"
            )
            .into());
        }
        Ok(folder.join(TARGET).join(profile_folder).join("solveonce.wasm"))
    }

    /// Cargo holds a build script's output back until it ends, so scripts/build follows this file instead.
    fn wasm_log() -> Result<Stdio> {
        match env::var_os("SOLVEONCE_WASM_LOG") {
            Some(file) => Ok(fs::File::create(file)?.into()),
            None => Ok(Stdio::inherit()),
        }
    }

    /// Moves the code of the lazy pages into files of their own in `pkg`, and returns the wasm that is left.
    fn split_wasm(wasm: &Path, out: &Path, pkg: &Path) -> Result<PathBuf> {
        let (whole, main) = (fs::read(wasm)?, out.join("main.wasm"));
        let mut options = wasm_split_cli_support::Options::new(&whole);
        options.output_dir = pkg;
        options.main_out_path = &main;
        options.main_module = "./solveonce.js";
        options.link_name = "./lazy_pages.js";
        wasm_split_cli_support::transform(options)?;
        Ok(main)
    }

    /// Writes the wasm and the JS that connects it to the browser, named as `cargo leptos` names them.
    fn bind_wasm(wasm: &Path, pkg: &Path) -> Result<()> {
        wasm_bindgen_cli_support::Bindgen::new()
            .input_module("solveonce", without_externref(read_wasm(wasm)?)?)
            .web(true)?
            .demangle(false)
            // The lazy pages' files import these.
            .keep_lld_exports(true)
            .generate(pkg)?;
        Ok(fs::rename(pkg.join("solveonce_bg.wasm"), pkg.join("solveonce.wasm"))?)
    }

    /// Reads the wasm, to be written again without its names and with its functions sorted by them. The copies of
    /// each generic function are then side by side, where they compress better.
    fn read_wasm(wasm: &Path) -> Result<walrus::Module> {
        let mut config = walrus::ModuleConfig::new();
        config.generate_name_section(false).generate_producers_section(false);
        config.function_order(|module, functions| {
            functions.sort_by_key(|function| &module.funcs.get(function.id()).name);
        });
        Ok(config.parse_file(wasm)?)
    }

    /// Has wasm-bindgen keep its JS objects in an array and not in an `externref` table.
    /// Safari 15 accepts such a table, but crashes later with "Out of bounds table access".
    ///
    /// wasm-bindgen has no option for this. It goes by the features that the wasm lists, and Rust's prebuilt
    /// standard library always lists reference types.
    fn without_externref(mut module: walrus::Module) -> Result<walrus::Module> {
        /// How many slots wasm-bindgen sets aside for its stack and its constants, such as `null`.
        const RESERVED_SLOTS: i32 = 1028;

        module.customs.remove_raw("target_features");
        // Without the list, it would go by this export.
        module.exports.remove("__externref_table_alloc")?;
        // It supplies this function only together with the table.
        let reserved_slots =
            module.imports.get_func("__wbindgen_externref_xform__", "__wbindgen_externref_statics_end")?;
        module.replace_imported_func(reserved_slots, |(body, _)| _ = body.i32_const(RESERVED_SLOTS))?;
        Ok(module)
    }

    /// The stylesheet with its imports in place, minified, and rewritten for the oldest browsers: nested
    /// rules, for one, become plain ones.
    fn bundle_css(file: &Path) -> Result<String> {
        // As in docs/browser.md.
        let version = |major: u32, minor: u32| Some((major << 16) | (minor << 8));
        let targets = Targets::from(Browsers {
            chrome: version(108, 0),
            firefox: version(121, 0),
            ios_saf: version(15, 6),
            safari: version(15, 6),
            ..Browsers::default()
        });
        let source = fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
        let options = ParserOptions { filename: file.display().to_string(), ..ParserOptions::default() };
        let mut sheet = StyleSheet::parse(&source, options).map_err(|error| error.to_string())?;

        // lightningcss has a `bundler` feature for this loop, but it would add two dozen crates to the build.
        let mut bundle = String::new();
        for rule in &mut sheet.rules.0 {
            if let CssRule::Import(import) = rule {
                if import.layer.is_some() || import.supports.is_some() || !import.media.always_matches() {
                    return Err(
                        format!("the import of {} cannot have a condition or a layer", import.url).into()
                    );
                }
                bundle += &bundle_css(&file.with_file_name(&*import.url))?;
                *rule = CssRule::Ignored;
            }
        }
        sheet.minify(MinifyOptions { targets, ..MinifyOptions::default() })?;
        bundle += &sheet.to_css(PrinterOptions { minify: true, targets, ..PrinterOptions::default() })?.code;
        Ok(bundle)
    }

    fn hash_files(folder: &Path) -> Result<u64> {
        let mut hasher = DefaultHasher::new();
        for file in files_in(folder)? {
            (file.strip_prefix(folder)?, fs::read(&file)?).hash(&mut hasher);
        }
        Ok(hasher.finish())
    }

    /// Writes a copy of `file` in each encoding beside it, with the encoding's name as an extension.
    fn compress(file: &Path) -> Result<()> {
        let plain = fs::read(file)?;
        let mut brotli = vec![];
        brotli::BrotliCompress(&mut plain.as_slice(), &mut brotli, &Default::default())?;
        fs::write(file.with_added_extension("br"), brotli)?;

        let mut gzip = flate2::write::GzEncoder::new(vec![], flate2::Compression::best());
        gzip.write_all(&plain)?;
        Ok(fs::write(file.with_added_extension("gzip"), gzip.finish()?)?)
    }

    /// Every file in `folder` or below it, in a fixed order.
    fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = vec![];
        for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                files.push(entry.into_path());
            }
        }
        Ok(files)
    }

    fn write(file: &Path, contents: &[u8]) -> Result<()> {
        if let Some(folder) = file.parent() {
            fs::create_dir_all(folder)?;
        }
        Ok(fs::write(file, contents)?)
    }
}

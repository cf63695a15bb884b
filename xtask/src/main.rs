//! `xtask NAME WASM OUT` runs wasm-bindgen on the compiled module `WASM`, and writes `OUT/lib/NAME.wasm` and its
//! bindings in `OUT/plugin/generated`. `./x build` invokes it.

mod event_rules;

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<String> = env::args().skip(1).collect();
    let [name, wasm, out] = &args[..] else { bail!("usage: xtask NAME WASM OUT") };
    let (wasm, out) = (Path::new(wasm), Path::new(out));
    let (lib, generated) = (out.join("lib"), out.join("plugin/generated"));
    fs::create_dir_all(&lib)?;

    Bindgen::new()
        .input_path(wasm)
        .out_name(&format!("{name}-wasm"))
        .web(true)?
        .typescript(true)
        .reset_state_function(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(&generated)
        .with_context(|| format!("binding {}", wasm.display()))?;
    fs::rename(generated.join(format!("{name}-wasm_bg.wasm")), lib.join(format!("{name}.wasm")))?;
    fs::remove_file(generated.join(format!("{name}-wasm_bg.wasm.d.ts")))?;

    if name == "core" {
        fs::write(generated.join("event-rules.ts"), event_rules::generate_event_rules())?;
    }
    let declarations = match name.as_str() {
        "core" => retake_core::generate_typescript(),
        "files" => retake_files::generate_typescript(),
        _ => return Ok(()),
    };
    fs::write(generated.join(format!("{name}.ts")), declarations)?;
    Ok(())
}

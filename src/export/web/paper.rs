//! What the player needs to turn a leaf: the window's own shaders as GLSL for WebGL2, and the tables of poses.

use glam::Vec2;
use naga::back::{PipelineConstants, glsl, pipeline_constants};
use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{Expression, Literal, Module, ShaderStage};
use serde_json::{Value, json};

use crate::turn::{Tables, drawing};

const SOURCE: &str = concat!(
    include_str!("../../../shaders/frame.wgsl"),
    include_str!("../../../shaders/adjust.wgsl"),
    include_str!("../../../shaders/bend.wgsl"),
    include_str!("../../../shaders/leaf.wgsl"),
);

/// Mirrors `PaperData` in `web/types.d.ts`.
pub fn data(sheet_size: Vec2) -> Value {
    let module = naga::front::wgsl::parse_str(SOURCE).expect("the leaf's shaders are WGSL");
    let program = |name: &str| {
        [(ShaderStage::Vertex, "vertex"), (ShaderStage::Fragment, "fragment")].map(|(stage, suffix)| {
            translate(&module, stage, format!("{name}_{suffix}")).expect("the leaf's shaders need only WebGL2")
        })
    };
    json!({
        "face": program("face"),
        "shadow": program("shadow"),
        "rows": mesh_rows(&module).expect("the leaf's shaders have a constant called ROWS"),
        "fewestColumns": drawing::FEWEST_COLUMNS,
        "mostColumns": drawing::MOST_COLUMNS,
        "columnsPerCurvature": drawing::COLUMNS_PER_CURVATURE,
        "shadowDarkness": drawing::SHADOW_DARKNESS,
        "showThrough": drawing::SHOW_THROUGH,
        "facingMargin": drawing::FACING_MARGIN,
        "tables": Tables::new(sheet_size),
    })
}

fn translate(module: &Module, stage: ShaderStage, entry_point: String) -> Result<String, Box<dyn std::error::Error>> {
    let info = Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(module)?;
    let constants = PipelineConstants::default();
    let (module, info) = pipeline_constants::process_overrides(module, &info, Some((stage, &entry_point)), &constants)?;
    let options = glsl::Options {
        version: glsl::Version::Embedded { version: 300, is_webgl: true },
        // The default turns the picture over, for a target that is copied to the screen afterwards.
        writer_flags: glsl::WriterFlags::empty(),
        ..glsl::Options::default()
    };
    let pipeline = glsl::PipelineOptions { shader_stage: stage, entry_point, multiview: None };
    let mut code = String::new();
    glsl::Writer::new(&mut code, &module, &info, &options, &pipeline, Default::default())?.write()?;
    Ok(code.lines().map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
}

fn mesh_rows(module: &Module) -> Option<u32> {
    let (_, constant) = module.constants.iter().find(|(_, constant)| constant.name.as_deref() == Some("ROWS"))?;
    match module.global_expressions[constant.init] {
        Expression::Literal(Literal::U32(rows)) => Some(rows),
        _ => None,
    }
}

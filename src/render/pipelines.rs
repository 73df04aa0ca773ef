//! The shader programs. Each is built once, when first asked for.

use std::sync::OnceLock;

macro_rules! shader {
    ($($file:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $file, ".wgsl"))),+) };
}

/// Every program takes its data as seven `vec4f` for each instance.
pub const INSTANCE_BYTES: usize = 112;
const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
    0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4,
];

/// A pair of vertex and fragment shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shader {
    Copy,
    Page,
    Solid,
    Card,
    Sparkle,
    Shadow,
    Face,
    FlatFace,
    SlantedFace,
}

/// A shader, built with or without the code for a book's adjustments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Program {
    pub shader: Shader,
    pub adjusts: bool,
}

impl Shader {
    pub const ALL: [Self; 9] = [
        Self::Copy,
        Self::Page,
        Self::Solid,
        Self::Card,
        Self::Sparkle,
        Self::Shadow,
        Self::Face,
        Self::FlatFace,
        Self::SlantedFace,
    ];

    pub fn plain(self) -> Program {
        Program { shader: self, adjusts: false }
    }

    pub fn can_adjust(self) -> bool {
        matches!(self, Self::Page | Self::Solid | Self::Card) || self.is_face()
    }

    pub fn is_face(self) -> bool {
        matches!(self, Self::Face | Self::FlatFace | Self::SlantedFace)
    }

    /// The index in `SOURCES`, and the entry points.
    fn source(self) -> (usize, &'static str, &'static str) {
        match self {
            Self::Copy => (0, "copy_vertex", "copy_fragment"),
            Self::Page => (0, "page_vertex", "page_fragment"),
            Self::Solid => (0, "page_vertex", "solid_fragment"),
            Self::Card => (0, "card_vertex", "card_fragment"),
            Self::Sparkle => (1, "sparkle_vertex", "sparkle_fragment"),
            Self::Shadow => (2, "shadow_vertex", "shadow_fragment"),
            Self::Face => (2, "face_vertex", "face_fragment"),
            Self::FlatFace => (2, "face_vertex", "flat_face_fragment"),
            Self::SlantedFace => (2, "face_vertex", "slanted_face_fragment"),
        }
    }
}

const SOURCES: [&str; 3] = [
    shader!("frame", "adjust", "mask", "quad"),
    shader!("frame", "mask", "sparkle"),
    shader!("frame", "adjust", "bend", "leaf"),
];

/// The render pipelines of one device, each built when it is first used.
pub struct Pipelines {
    device: wgpu::Device,
    layout: wgpu::PipelineLayout,
    format: wgpu::TextureFormat,
    modules: [OnceLock<wgpu::ShaderModule>; SOURCES.len()],
    built: [[OnceLock<wgpu::RenderPipeline>; 2]; Shader::ALL.len()],
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, groups: [&wgpu::BindGroupLayout; 2], format: wgpu::TextureFormat) -> Self {
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some("riffle"),
            bind_group_layouts: &groups.map(Some),
            immediate_size: 0,
        });
        Self { device: device.clone(), layout, format, modules: Default::default(), built: Default::default() }
    }

    pub fn built_count(&self) -> usize {
        self.built.iter().flatten().filter_map(OnceLock::get).count()
    }

    pub fn get(&self, program: Program) -> &wgpu::RenderPipeline {
        self.built[program.shader as usize][usize::from(program.adjusts)].get_or_init(|| self.build(program))
    }

    fn build(&self, Program { shader, adjusts }: Program) -> wgpu::RenderPipeline {
        let (source, vertex_entry, fragment_entry) = shader.source();
        let constants: &[_] = if adjusts { &[("ADJUSTS", 1.0)] } else { &[] };
        let options = wgpu::PipelineCompilationOptions { constants, ..Default::default() };
        let module = self.modules[source].get_or_init(|| {
            let source = wgpu::ShaderSource::Wgsl(SOURCES[source].into());
            self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(vertex_entry), source })
        });
        // Blending a whole page costs a software renderer several milliseconds.
        let is_opaque = matches!(shader, Shader::Copy | Shader::Page | Shader::Solid);
        let blend = (!is_opaque).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment_entry),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex_entry),
                compilation_options: options.clone(),
                buffers: &[Some(wgpu::VertexBufferLayout {
                    array_stride: INSTANCE_BYTES as u64,
                    step_mode: wgpu::VertexStepMode::Instance,
                    attributes: &ATTRIBUTES,
                })],
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: shader.is_face().then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment_entry),
                compilation_options: options.clone(),
                targets: &[Some(wgpu::ColorTargetState {
                    format: self.format,
                    blend,
                    write_mask: wgpu::ColorWrites::ALL,
                })],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
    use wgpu::naga::{ShaderStage, front};

    use super::*;

    #[test]
    fn every_program_is_valid_on_the_plainest_gpu_and_has_its_entry_points() {
        for shader in Shader::ALL {
            let (index, vertex, fragment) = shader.source();
            let source = SOURCES[index];
            let module =
                front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{}", error.emit_to_string(source)));
            Validator::new(ValidationFlags::all(), Capabilities::empty()).validate(&module).unwrap();
            for (name, stage) in [(vertex, ShaderStage::Vertex), (fragment, ShaderStage::Fragment)] {
                assert!(module.entry_points.iter().any(|entry| entry.name == name && entry.stage == stage), "{name}");
            }
        }
    }

    #[test]
    fn every_shader_file_is_part_of_a_program() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap() {
            let path = entry.unwrap().path();
            let text = std::fs::read_to_string(&path).unwrap();
            assert!(SOURCES.iter().any(|source| source.contains(&text)), "{path:?}");
        }
    }
}

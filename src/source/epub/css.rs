//! Style sheets, and the cascade that gives an element its style. `raffia` parses them, and `simplecss` matches selectors.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use hayro::vello_cpu::color::{Srgb, parse_color};
use raffia::Spanned;
use raffia::ast::{self, ComponentValue, InterpolableStr, Statement};
use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};

use super::package::{Package, XmlFile};
use crate::book::Name;
use crate::source::Error;
use crate::xml::{Document, Element};

/// The parser recurses into brackets, and may try each twice.
const DEEPEST_BRACKETS: i32 = 10;
/// The matcher tries every ancestor for each part of a selector.
const LONGEST_SELECTOR_PARTS: usize = 5;
const DEEPEST_IMPORT: usize = 4;

/// One part of a property's value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// In pixels if it is a length.
    Number(f32),
    Percent(f32),
    /// A hundredth of the page's width, or else of its height.
    OfPage(f32, bool),
    Colour([u8; 4]),
    Word(String),
    /// `None` if it lies outside the book.
    Url(Option<Name>),
    Function(String, Vec<Self>),
    Slash,
    Other,
}

#[derive(Clone)]
struct Declaration {
    property: String,
    values: Vec<Value>,
    is_important: bool,
}

struct Rule {
    selector: String,
    /// Among the rules of its sheet.
    place: usize,
    declarations: Rc<[Declaration]>,
}

/// A parsed style sheet.
#[derive(Default)]
struct StyleSheet {
    /// By an id or class that an element needs for them, or by nothing. A layout program writes thousands.
    rules: HashMap<String, Vec<Rule>>,
    imports: Vec<Name>,
    is_unreadable: bool,
}

/// The sheets of a book that have been read so far.
#[derive(Default)]
pub struct StyleSheets(RefCell<HashMap<Name, Rc<StyleSheet>>>);

/// An element's own properties, from the weakest to the strongest.
#[derive(Default)]
pub struct Style(Vec<Declaration>);

impl Style {
    /// The strongest of these properties that is given.
    pub fn any_of(&self, properties: &[&str]) -> Option<(&str, &[Value])> {
        let found = self.0.iter().rfind(|declaration| properties.contains(&declaration.property.as_str()))?;
        Some((&found.property, &found.values))
    }

    pub fn get(&self, property: &str) -> &[Value] {
        self.any_of(&[property]).map_or(&[], |(_, values)| values)
    }

    pub fn word(&self, property: &str) -> &str {
        if let [Value::Word(word), ..] = self.get(property) { word } else { "" }
    }
}

/// CSS as it is written, and where its links lead.
struct Text<'a> {
    text: &'a str,
    folder: &'a Name,
    package: &'a Package,
}

impl Text<'_> {
    fn parse(&self) -> Option<ast::Stylesheet<'_>> {
        let step = |byte| i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
        let mut depth = 0;
        for byte in self.text.bytes() {
            depth = Some((depth + step(byte)).max(0)).filter(|&depth| depth <= DEEPEST_BRACKETS)?;
        }
        raffia::Parser::new(self.text, raffia::Syntax::Css).parse().ok()
    }

    fn of(&self, node: &impl Spanned) -> &str {
        self.text.get(node.span().start..node.span().end).unwrap_or_default()
    }

    fn url(&self, url: &ast::Url<'_>) -> Option<Name> {
        match url.value.as_ref()? {
            ast::UrlValue::Raw(raw) => self.package.resolve(self.folder, &raw.value),
            ast::UrlValue::Str(InterpolableStr::Literal(text)) => self.package.resolve(self.folder, &text.value),
            _ => None,
        }
    }

    fn value(&self, value: &ComponentValue<'_>) -> Option<Value> {
        Some(match value {
            ComponentValue::Number(number) => Value::Number(number.value),
            ComponentValue::Percentage(share) => Value::Percent(share.value.value),
            ComponentValue::Dimension(length) => match (length.unit.name.to_lowercase().as_str(), length.value.value) {
                ("vw", amount) => Value::OfPage(amount, true),
                ("vh", amount) => Value::OfPage(amount, false),
                ("em" | "rem" | "pc", amount) => Value::Number(amount * 16.0),
                ("pt", amount) => Value::Number(amount * 96.0 / 72.0),
                ("in", amount) => Value::Number(amount * 96.0),
                ("cm", amount) => Value::Number(amount * 96.0 / 2.54),
                ("mm", amount) => Value::Number(amount * 96.0 / 25.4),
                (_, amount) => Value::Number(amount),
            },
            ComponentValue::Url(url) => Value::Url(self.url(url)),
            ComponentValue::Delimiter(mark) if mark.kind == ast::DelimiterKind::Solidus => Value::Slash,
            ComponentValue::Delimiter(_) => return None,
            _ if let Ok(colour) = parse_color(self.of(value)) => {
                Value::Colour(colour.to_alpha_color::<Srgb>().to_rgba8().to_u8_array())
            }
            ComponentValue::InterpolableIdent(word) => Value::Word(self.of(word).to_lowercase()),
            ComponentValue::Function(call) => Value::Function(
                self.of(&call.name).to_lowercase(),
                call.args.iter().filter_map(|it| self.value(it)).collect(),
            ),
            _ => Value::Other,
        })
    }

    fn declarations(&self, block: &ast::SimpleBlock<'_>) -> Rc<[Declaration]> {
        let read = |statement: &Statement<'_>| {
            let Statement::Declaration(declaration) = statement else { return None };
            Some(Declaration {
                property: self.of(&declaration.name).to_lowercase().trim_start_matches("-webkit-").into(),
                values: declaration.value.iter().filter_map(|value| self.value(value)).collect(),
                is_important: declaration.important.is_some(),
            })
        };
        block.statements.iter().filter_map(read).collect()
    }

    fn sheet(&self) -> StyleSheet {
        let Some(parsed) = self.parse() else { return StyleSheet { is_unreadable: true, ..StyleSheet::default() } };
        let mut sheet = StyleSheet::default();
        self.add_rules(&parsed.statements, &mut sheet, &mut 0);
        sheet
    }

    fn add_rules(&self, statements: &[Statement<'_>], sheet: &mut StyleSheet, place: &mut usize) {
        for statement in statements {
            match statement {
                Statement::QualifiedRule(rule) => {
                    let declarations = self.declarations(&rule.block);
                    *place += 1;
                    for selector in rule.selector.selectors.iter().map(|selector| self.of(selector)) {
                        let Some(key) = key_of(selector) else { continue };
                        let rule =
                            Rule { selector: selector.into(), place: *place, declarations: declarations.clone() };
                        sheet.rules.entry(key.into()).or_default().push(rule);
                    }
                }
                Statement::AtRule(rule) => match (&rule.prelude, &rule.block) {
                    (Some(ast::AtRulePrelude::Import(import)), _) => sheet.imports.extend(match &import.href {
                        ast::ImportPreludeHref::Url(url) => self.url(url),
                        ast::ImportPreludeHref::Str(InterpolableStr::Literal(it)) => {
                            self.package.resolve(self.folder, &it.value)
                        }
                        ast::ImportPreludeHref::Str(_) => None,
                    }),
                    (Some(ast::AtRulePrelude::Media(media)), Some(block)) if is_for_screen(self.of(media)) => {
                        self.add_rules(&block.statements, sheet, place);
                    }
                    _ => {}
                },
                _ => {}
            }
        }
    }
}

fn is_for_screen(media: &str) -> bool {
    media.split(',').any(|medium| ["", "all", "screen", "only screen", "amzn-kf8"].contains(&medium.trim()))
}

/// The id or class that a selector asks of its subject, or else nothing. `None` if it cannot be matched.
fn key_of(selector: &str) -> Option<&str> {
    let mut key = "";
    let mut parts = 1;
    for token in SelectorTokenizer::from(selector) {
        match token.ok()? {
            SelectorToken::IdSelector(name) | SelectorToken::ClassSelector(name) => key = name,
            SelectorToken::DescendantCombinator
            | SelectorToken::ChildCombinator
            | SelectorToken::AdjacentCombinator => {
                key = "";
                parts += 1;
            }
            _ => {}
        }
    }
    (parts <= LONGEST_SELECTOR_PARTS).then_some(key)
}

/// The styles that bear on one document.
pub struct Cascade<'a> {
    package: &'a Package,
    part: &'a XmlFile,
    sheets: Vec<Rc<StyleSheet>>,
    /// Whether some of them had to be ignored.
    pub is_incomplete: bool,
}

impl<'a> Cascade<'a> {
    pub fn of(package: &'a Package, part: &'a XmlFile) -> Self {
        let mut cascade = Self { package, part, sheets: Vec::new(), is_incomplete: false };
        for element in part.document.elements.iter().filter(|element| is_for_screen(element.get("media"))) {
            if element.name == "style" {
                cascade
                    .add(Text { text: part.document.text(element), folder: &part.folder, package }.sheet().into(), 0);
            } else if element.name == "link"
                && element.get("rel").eq_ignore_ascii_case("stylesheet")
                && let Some(name) = package.resolve(&part.folder, element.get("href"))
            {
                cascade.link(&name, 0);
            }
        }
        cascade
    }

    fn link(&mut self, name: &Name, depth: usize) {
        let package = self.package;
        let read = || {
            Rc::new(match package.files.text(name) {
                Ok(bytes) => {
                    Text { text: &encoding_rs::UTF_8.decode(&bytes).0, folder: &name.folder(), package }.sheet()
                }
                Err(error) => {
                    package.note_damage(name, &error);
                    StyleSheet { is_unreadable: !matches!(error, Error::Missing), ..StyleSheet::default() }
                }
            })
        };
        let sheet = self.package.sheets.0.borrow_mut().entry(name.clone()).or_insert_with(read).clone();
        if !self.sheets.iter().any(|known| Rc::ptr_eq(known, &sheet)) {
            self.add(sheet, depth);
        }
    }

    fn add(&mut self, sheet: Rc<StyleSheet>, depth: usize) {
        for import in sheet.imports.iter().take(16).filter(|_| depth < DEEPEST_IMPORT) {
            self.link(import, depth + 1);
        }
        self.is_incomplete |= sheet.is_unreadable;
        self.sheets.push(sheet);
    }

    pub fn style_of(&mut self, element: &Element) -> Style {
        let node = Node { document: &self.part.document, element };
        let keys = element
            .get("class")
            .split_whitespace()
            .chain(Some(element.get("id")).filter(|id| !id.is_empty()))
            .chain([""]);
        let mut matched = Vec::new();
        for (index, sheet) in self.sheets.iter().enumerate() {
            for rule in keys.clone().filter_map(|key| sheet.rules.get(key)).flatten() {
                let selector = Selector::parse(&rule.selector).filter(|selector| selector.matches(&node));
                matched.extend(selector.map(|selector| ((selector.specificity(), index, rule.place), rule)));
            }
        }
        matched.sort_by_key(|(strength, _)| *strength);
        let mut declarations: Vec<_> = matched.iter().flat_map(|(_, rule)| rule.declarations.iter().cloned()).collect();
        // SVG gives some properties as attributes, which any rule overrules.
        let given = ["transform", "display", "opacity", "fill", "fill-opacity", "font-size"]
            .into_iter()
            .filter(|it| element.has(it));
        let attributes: String = given.map(|name| format!("{name}:{};", element.get(name))).collect();
        declarations.splice(..0, self.inline(&attributes));
        declarations.extend(self.inline(element.get("style")));
        declarations.sort_by_key(|declaration| declaration.is_important);
        Style(declarations)
    }

    fn inline(&mut self, declarations: &str) -> Vec<Declaration> {
        if declarations.is_empty() {
            return Vec::new();
        }
        let text = Text { text: &format!("*{{{declarations}}}"), folder: &self.part.folder, package: self.package };
        let sheet = text.sheet();
        self.is_incomplete |= sheet.is_unreadable;
        sheet.rules.get("").and_then(|rules| rules.first()).map(|rule| rule.declarations.to_vec()).unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    document: &'a Document,
    element: &'a Element,
}

impl simplecss::Element for Node<'_> {
    fn parent_element(&self) -> Option<Self> {
        Some(Self { element: &self.document.elements[self.element.parent?], ..*self })
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        let before = Self { element: &self.document.elements[self.element.index.checked_sub(1)?], ..*self };
        std::iter::successors(Some(before), Self::parent_element)
            .find(|node| node.element.parent == self.element.parent)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.element.name.eq_ignore_ascii_case(name)
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator<'_>) -> bool {
        self.element.has(name) && operator.matches(self.element.get(name))
    }

    fn pseudo_class_matches(&self, class: PseudoClass<'_>) -> bool {
        class == PseudoClass::FirstChild && self.prev_sibling_element().is_none()
    }
}

//! Descriptions in taffy's terms.

use taffy::{AlignContent, AlignItems, FlexDirection, FlexWrap, prelude::*};

use crate::desc::{self, Align, Flow, Item, Length, NodeDesc, Sides};

pub(super) fn style(node: &NodeDesc, size: desc::NodeSize) -> Style {
    let mut style = Style { size: lengths(size), aspect_ratio: node.aspect, flex_shrink: 0.0, ..Style::default() };
    if let Some(item) = &node.item {
        as_item(&mut style, item);
    }
    if let Some(layout) = &node.layout {
        as_container(&mut style, layout);
    }
    // What scrolls is no reason for a view to grow beyond its share.
    if node.scroll.is_some() {
        style.overflow = taffy::Point { x: taffy::Overflow::Hidden, y: taffy::Overflow::Hidden };
    }
    style
}

fn as_item(style: &mut Style, item: &Item) {
    style.flex_grow = item.grow;
    style.flex_shrink = item.shrink;
    style.min_size = lengths(item.min_size);
    style.max_size = lengths(item.max_size);
    style.margin = sides(item.margin);
    style.align_self = item.align.map(align_items);
}

fn as_container(style: &mut Style, layout: &desc::Layout) {
    style.gap = Size { width: length(layout.gap.x), height: length(layout.gap.y) };
    style.padding = sides(layout.padding);
    style.justify_content = align_content(layout.justify);
    style.flex_wrap = if layout.wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap };
    style.align_items = align_items(layout.align);
    style.align_content = align_content(if layout.align == Align::Stretch { Align::Start } else { layout.align });
    match (layout.flow, layout.reverse) {
        (Flow::Row, false) => style.flex_direction = FlexDirection::Row,
        (Flow::Row, true) => style.flex_direction = FlexDirection::RowReverse,
        (Flow::Column, false) => style.flex_direction = FlexDirection::Column,
        (Flow::Column, true) => style.flex_direction = FlexDirection::ColumnReverse,
        (Flow::Grid, _) => {}
    }
}

fn lengths<T: FromLength + FromPercent + TaffyAuto>(size: desc::NodeSize) -> Size<T> {
    Size { width: size.width, height: size.height }.map(|side| match side {
        Length::Auto => auto(),
        Length::Px(pixels) => length(pixels.max(0.0)),
        Length::Percent(hundredths) => percent(hundredths.max(0.0) / 100.0),
    })
}

fn sides<T: FromLength>(Sides { left, top, right, bottom }: Sides) -> Rect<T> {
    Rect { left, right, top, bottom }.map(length)
}

fn align_items(align: Align) -> AlignItems {
    match align {
        Align::Start | Align::SpaceBetween => AlignItems::FLEX_START,
        Align::Center | Align::SpaceAround => AlignItems::CENTER,
        Align::End => AlignItems::FLEX_END,
        Align::Stretch => AlignItems::STRETCH,
    }
}

fn align_content(align: Align) -> AlignContent {
    match align {
        Align::Start => AlignContent::FLEX_START,
        Align::Center => AlignContent::CENTER,
        Align::End => AlignContent::FLEX_END,
        Align::Stretch => AlignContent::STRETCH,
        Align::SpaceBetween => AlignContent::SPACE_BETWEEN,
        Align::SpaceAround => AlignContent::SPACE_AROUND,
    }
}

use std::io::Write;

use image::{
    ImageBuffer, ImageEncoder, LumaA, Rgb,
    codecs::{png::PngEncoder, webp::WebPEncoder},
};

use super::*;

/// 16 by 8: a grey square of 40 on the left, and one of 200 on the right.
const JPEG: &[u8] = include_bytes!("../../fixtures/halves.jpg");

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    encode(image, ImageFormat::Png)
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn rgba(name: &str, bytes: &[u8]) -> Vec<[u8; 4]> {
    Pixels::decode(name, bytes).unwrap().rgba.as_chunks().0.to_vec()
}

/// A big-endian file of two pixels side by side, with these chunks and more tags, which replace earlier ones.
fn tiff(tags: &[(u16, &[u16])], chunks: &[&[u8]]) -> Vec<u8> {
    let lengths: Vec<_> = chunks.iter().map(|chunk| chunk.len() as u16).collect();
    let offsets: Vec<_> = (0..chunks.len()).map(|index| 8 + lengths[..index].iter().sum::<u16>()).collect();
    let (mut data, mut entries) = (chunks.concat(), Vec::new());
    let all = [&[(256, &[2][..]), (257, &[1]), (258, &[8]), (273, &offsets), (279, &lengths)], tags].concat();
    for (tag, numbers) in &all {
        let mut value: Vec<_> = numbers.iter().flat_map(|number| number.to_be_bytes()).collect();
        if value.len() > 4 {
            let offset = (8 + data.len() as u32).to_be_bytes();
            data.append(&mut value);
            value.extend(offset);
        }
        value.resize(4, 0);
        entries.extend([&tag.to_be_bytes()[..], &[0, 3], &(numbers.len() as u32).to_be_bytes(), &value].concat());
    }
    [&b"MM\0*"[..], &(8 + data.len() as u32).to_be_bytes(), &data, &[0, all.len() as u8], &entries, &[0; 4]].concat()
}

/// A file of two pixels side by side.
fn tga(image_type: u8, bits: u8, descriptor: u8, stored: &[u8]) -> Vec<u8> {
    [&[0, 0, image_type, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, bits, descriptor], stored].concat()
}

fn with_attribute_type(tga: &[u8], attribute: u8) -> Vec<u8> {
    let area = [&495_u16.to_le_bytes()[..], &[0; 492], &[attribute]].concat();
    [tga, &area, &(tga.len() as u64).to_le_bytes(), b"TRUEVISION-XFILE.\0"].concat()
}

#[test]
fn lossless_formats_give_the_same_pixels() {
    let source = [10, 20, 30, 128, 200, 100, 0, 255];
    let encoded = |format| encode(RgbaImage::from_raw(2, 1, source.to_vec()).unwrap(), format);
    let files = [
        ("a.jpg", encoded(ImageFormat::Png)),
        ("a.webp", encoded(ImageFormat::WebP)),
        ("a.bmp", encoded(ImageFormat::Bmp)),
        ("a.TGA", tga(2, 32, 8, &[30, 20, 10, 128, 0, 100, 200, 255])),
        ("runs.tga", tga(10, 32, 0x18, &[128, 0, 100, 200, 255, 0, 30, 20, 10, 128])),
        ("a.tif", tiff(&[(262, &[2]), (277, &[4]), (338, &[2])], &[&source])),
        (
            "planes.tif",
            tiff(&[(262, &[2]), (277, &[4]), (284, &[2])], &[&[10, 200], &[20, 100], &[30, 0], &[128, 255]]),
        ),
        ("tiles.tif", tiff(&[(262, &[2]), (277, &[4]), (322, &[1]), (323, &[1])], &[&source[..4], &source[4..]])),
    ];
    for (name, bytes) in files {
        let pixels = Pixels::decode(name, &bytes).unwrap();
        assert_eq!((pixels.width, pixels.height, &pixels.rgba[..]), (2, 1, &source[..]), "{name}");
        assert_eq!(Pixels::decode("b.png", &pixels.to_png().unwrap()).unwrap(), pixels);
    }
}

#[test]
fn other_depths_and_channels_become_rgba8() {
    assert_eq!(rgba("a.png", &png(ImageBuffer::from_pixel(1, 1, LumaA([0x8080_u16, 0x4040])))), [[128, 128, 128, 64]]);
    let photo = Pixels::decode("a.jpg", JPEG).unwrap();
    assert_eq!((&photo.rgba[..4], photo.has_alpha), (&[40, 40, 40, 255][..], false));
    assert_eq!(rgba("a.tga", &tga(2, 16, 0, &[0, 0x7c, 0x10, 0])), [[255, 0, 0, 255], [0, 0, 132, 255]]);
    let mapped = [0, 1, 1, 5, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 8, 1, 2, 3, 4, 5, 6, 6, 5];
    assert_eq!(rgba("a.tga", &mapped), [[6, 5, 4, 255], [3, 2, 1, 255]]);
}

#[test]
fn tiff_has_palettes_greys_inks_and_premultiplied_alpha() {
    let read = |tags: &[(u16, &[u16])], stored: &[u8]| rgba("a.tif", &tiff(tags, &[stored]));
    let map = [0, 0, 0xffff, 0, 0, 0x8080, 0, 0, 0, 0, 0, 0xffff];
    assert_eq!(read(&[(258, &[2]), (262, &[3]), (320, &map)], &[0b1001_0000]), [[255, 0, 0, 255], [0, 128, 0, 255]]);
    assert_eq!(read(&[(258, &[1]), (262, &[0])], &[0b0100_0000]), [[255; 4], [0, 0, 0, 255]]);
    assert_eq!(read(&[(277, &[2]), (338, &[2])], &[9, 50, 7, 255]), [[9, 9, 9, 50], [7, 7, 7, 255]]);
    assert_eq!(read(&[(277, &[2]), (338, &[0])], &[9, 50, 7, 255])[0], [9, 9, 9, 255]);
    assert_eq!(
        read(&[(262, &[5]), (277, &[4])], &[255, 0, 0, 0, 0, 0, 0, 204]),
        [[0, 255, 255, 255], [51, 51, 51, 255]]
    );
    assert_eq!(read(&[(258, &[16]), (339, &[3])], &[0x38, 0, 0x3c, 0]), [[128, 128, 128, 255], [255; 4]]);
    let luma_and_chroma = [128, 128, 128, 76, 85, 255];
    assert_eq!(
        read(&[(262, &[6]), (277, &[3]), (530, &[1, 1])], &luma_and_chroma),
        [[128, 128, 128, 255], [254, 0, 0, 255]]
    );
    let faint = [2, 0, 1, 0, 0, 0, 2, 0].repeat(2);
    assert_eq!(read(&[(258, &[16]), (262, &[2]), (277, &[4]), (338, &[1])], &faint)[0], [255, 128, 0, 2]);
}

fn compressed_tiffs() -> [Vec<u8>; 3] {
    // The 16-bit greys 0x20ff and 0x8080, as differences.
    let differences = [0x20, 0xff, 0x5f, 0x81];
    let lzw = weezl::encode::Encoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8).encode(&differences).unwrap();
    let mut deflate = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::default());
    deflate.write_all(&differences).unwrap();
    [
        tiff(&[(258, &[16]), (259, &[5]), (317, &[2])], &[&lzw]),
        tiff(&[(258, &[16]), (259, &[8]), (317, &[2])], &[&deflate.finish().unwrap()]),
        tiff(&[(258, &[16]), (259, &[32_773])], &[&[1, 0x20, 0xff, 255, 0x80]]),
    ]
}

fn jpeg_in_tiff() -> Vec<u8> {
    tiff(&[(256, &[16]), (257, &[8]), (259, &[7]), (262, &[6]), (277, &[3])], &[JPEG])
}

#[test]
fn tiff_is_unpacked() {
    for file in compressed_tiffs() {
        assert_eq!(rgba("a.tif", &file), [[33, 33, 33, 255], [128, 128, 128, 255]]);
    }
    assert_eq!(rgba("a.tif", &jpeg_in_tiff()), rgba("a.jpg", JPEG));
}

#[test]
fn the_fourth_channel_of_a_tga_is_alpha_only_if_it_is_meant_so() {
    let alphas = |bytes: &[u8]| rgba("a.tga", bytes).iter().map(|pixel| pixel[3]).collect::<Vec<_>>();
    let (empty, varied) = ([1, 2, 3, 0, 4, 5, 6, 0], [1, 2, 3, 0, 10, 20, 51, 51]);
    assert_eq!(alphas(&tga(2, 32, 0, &empty)), [255, 255]);
    assert_eq!(alphas(&tga(2, 32, 8, &empty)), [0, 0]);
    assert_eq!(alphas(&tga(2, 32, 0, &varied)), [0, 51]);
    for (attribute, wanted) in
        [(0, [51, 20, 10, 255]), (2, [51, 20, 10, 255]), (3, [51, 20, 10, 51]), (4, [255, 100, 50, 51])]
    {
        assert_eq!(rgba("a.tga", &with_attribute_type(&tga(2, 32, 8, &varied), attribute))[1], wanted);
    }
    assert_eq!(alphas(&tga(2, 24, 8, &[0; 6])), [255, 255]);
}

fn write_with_exif(mut encoder: impl ImageEncoder, exif: &[u8]) {
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(&[40, 200], 2, 1, image::ExtendedColorType::L8).unwrap();
}

#[test]
fn a_picture_is_turned_as_its_exif_says() {
    // The orientation, whether it swaps the sides, and the grey that it puts at the top left.
    for (orientation, is_turned, grey) in
        [(1, false, 40), (2, false, 200), (5, true, 40), (6, true, 40), (8, true, 200)]
    {
        let exif = tiff(&[(274, &[orientation])], &[&[40, 200]]);
        let segment = [&[0xff, 0xe1][..], &(exif.len() as u16 + 8).to_be_bytes(), b"Exif\0\0", &exif].concat();
        let (mut png, mut webp) = (Vec::new(), Vec::new());
        write_with_exif(PngEncoder::new(&mut png), &exif);
        write_with_exif(WebPEncoder::new_lossless(&mut webp), &exif);
        for file in [[&JPEG[..2], &segment, &JPEG[2..]].concat(), png, webp, exif] {
            let pixels = Pixels::decode("a", &file).unwrap();
            assert_eq!((pixels.height > pixels.width, pixels.rgba[0]), (is_turned, grey), "{orientation}");
        }
    }
}

#[test]
fn what_follows_a_jpeg_is_not_read() {
    let with_video = [JPEG, b"\0\0\0\x18ftypmp42\xff\xd9\xff\xda\x01"].concat();
    assert_eq!(rgba("a.jpg", &with_video), rgba("a.jpg", JPEG));
}

#[test]
fn bad_images_are_refused_by_cause() {
    let error = |name, bytes: &[u8]| Pixels::decode(name, bytes).unwrap_err();
    let png = png(ImageBuffer::from_pixel(9, 9, Rgb([1_u8, 2, 3])));
    let huge_tga = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0x40, 0, 0x40, 32, 8];
    assert_eq!(error("a.png", &png[..png.len() / 2]).kind(), ErrorKind::Invalid);
    assert_eq!(error("a.jpg", &JPEG[..JPEG.len() - 6]).message(), "the image is damaged: the file is cut short");
    assert_eq!(error("a.tga", &huge_tga).kind(), ErrorKind::TooLarge);
    assert_eq!(error("a.tif", &tiff(&[(259, &[50_000])], &[&[0; 2]])).kind(), ErrorKind::Unsupported);
    assert_eq!(error("a.png", b"GIF89a").kind(), ErrorKind::Unsupported);
    assert_eq!(error("a.png", b"version https://git-lfs.github.com/spec/v1\noid").kind(), ErrorKind::LfsPointer);
}

#[test]
fn no_changed_byte_in_an_image_causes_a_panic() {
    let palette = tiff(&[(258, &[1]), (262, &[3]), (277, &[2]), (284, &[2]), (320, &[9; 6])], &[&[64], &[192]]);
    let others = [JPEG.to_vec(), jpeg_in_tiff(), palette, tga(10, 16, 1, &[129, 1, 2])];
    let mut refused = 0;
    for file in compressed_tiffs().into_iter().chain(others) {
        for (place, byte) in (0..file.len()).flat_map(|place| [0, 1, 2, 3, 4, 17, 255].map(|byte| (place, byte))) {
            let mut changed = file.clone();
            changed[place] = byte;
            refused += usize::from(StoredPixels::decode_unguarded("a.tga".as_ref(), &changed).is_err());
        }
    }
    assert!(refused > 1000, "{refused}");
}

package java.lang;

import java.io.ByteArrayOutputStream;

/** The one character encoding. */
final class Utf8 {
    private static final int REPLACEMENT = 0xFFFD;

    private Utf8() {}

    static byte[] encode(String text) {
        ByteArrayOutputStream out = new ByteArrayOutputStream(text.length());
        for (int i = 0; i < text.length(); ) {
            int point = text.codePointAt(i);
            i += Character.charCount(point);
            if (point < 0x10000 && Character.isSurrogate((char) point)) point = '?';
            int trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
            out.write(trailing == 0 ? point : 0xFF80 >> trailing | point >> 6 * trailing);
            while (trailing-- > 0) out.write(0x80 | point >> 6 * trailing & 0x3F);
        }
        return out.toByteArray();
    }

    static String decode(byte[] bytes, int offset, int length) {
        StringBuilder text = new StringBuilder(length);
        for (int i = offset, end = offset + length; i < end; ) {
            int lead = bytes[i++] & 0xFF;
            if (lead < 0xC2 || lead > 0xF4) {
                text.append((char) (lead < 0x80 ? lead : REPLACEMENT));
                continue;
            }
            int trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
            int least = trailing == 1 ? 0x80 : trailing == 2 ? 0x800 : 0x10000;
            int point = lead & 0x3F >> trailing;
            for (; trailing > 0 && i < end && (bytes[i] & 0xC0) == 0x80; trailing--) {
                point = point << 6 | bytes[i++] & 0x3F;
            }
            boolean inRange = point >= least && point <= Character.MAX_CODE_POINT && (point & ~0x7FF) != 0xD800;
            text.appendCodePoint(trailing == 0 && inRange ? point : REPLACEMENT);
        }
        return text.toString();
    }
}

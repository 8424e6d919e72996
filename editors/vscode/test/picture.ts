import { crc32, deflateSync } from "node:zlib";

/** Hills under a pale sky. Each `variety` has its own shape and tint. */
export function picture(variety = 0): Buffer {
  const [width, height] = [1024, 768];
  const horizon = Array.from({ length: width }, (_, x) => 420 + 90 * Math.sin(x / (130 + 25 * variety) + 2 * variety));
  const rows = Array.from({ length: height }, (_, y) => {
    const [hill, sky] = [[50 + ((variety * 47) % 110), 150 - y / 12, 70], [120 + y / 6, 180 - ((variety * 23) % 60), 210]];
    const row = Buffer.alloc(1 + 3 * width);
    horizon.forEach((level, x) => {
      row.set(y > level ? hill : sky, 1 + 3 * x);
    });
    return row;
  });
  const number = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (kind: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(kind), data]);
    return Buffer.concat([number(data.length), body, number(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", Buffer.concat([number(width), number(height), Buffer.from([8, 2, 0, 0, 0])])),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}

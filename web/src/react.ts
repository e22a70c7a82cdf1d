// Types for the elements in React's JSX: `import type {} from "emberlay/react"`.

import type { DetailedHTMLProps, HTMLAttributes } from "react";
import type { EffectElement, EffectProperties, EventDetail, SceneElement, SceneProperties } from "./emberlay.js";

type Props<Element extends HTMLElement, Own, Events extends string> = Omit<
  DetailedHTMLProps<HTMLAttributes<Element>, Element>,
  keyof Own
> &
  Own & { cover?: boolean; behind?: boolean } & Partial<Record<`on${Events}`, (event: CustomEvent<EventDetail>) => void>>;

declare module "react" {
  // eslint-disable-next-line @typescript-eslint/no-namespace -- React declares its elements in one.
  namespace JSX {
    interface IntrinsicElements {
      "emberlay-effect": Props<EffectElement, EffectProperties, "arrive" | "finish">;
      "emberlay-scene": Props<
        SceneElement,
        SceneProperties,
        "marker" | "timelinestart" | "timelineend" | "arrive" | "finish" | "clipend"
      >;
    }
  }
}

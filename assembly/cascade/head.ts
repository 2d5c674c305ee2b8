import { allocateStruct } from '../arena';
import { Rotation } from '../rotation/rotation';

/** The cascade's state. The centre is in plane pixels from the plane's centre, with y down. */
@unmanaged
export class Head extends Rotation {
  centreX: f64;
  centreY: f64;
  /** About the mean of a frontal face box's sides, whatever the pose. */
  size: f64;

  copyFrom(other: Head): void {
    memory.copy(changetype<usize>(this), changetype<usize>(other), offsetof<Head>());
  }

  clone(): Head {
    const head = allocateStruct<Head>();
    head.copyFrom(this);
    return head;
  }
}

/** A head that faces the camera. */
export function createHead(centreX: f64, centreY: f64, size: f64): Head {
  const head = allocateStruct<Head>();
  head.set(0, 0, 0, 1);
  head.centreX = centreX;
  head.centreY = centreY;
  head.size = size;
  return head;
}

// Generated from core/ffi/src by `cargo bindings`. Do not edit.
namespace Sinew
{
    public sealed unsafe partial class Simulation
    {
        public void TargetPosition(uint joint, SinewVector position)
        {
            long* n = stackalloc long[4]; n[0] = unchecked((long)joint); n[1] = position.x; n[2] = position.y; n[3] = position.z;
            Check(Native.sinew_command(Handle, 1, n, 4));
        }

        public void TargetRotation(uint joint, SinewRotation rotation)
        {
            long* n = stackalloc long[5]; n[0] = unchecked((long)joint); n[1] = rotation.x; n[2] = rotation.y; n[3] = rotation.z; n[4] = rotation.w;
            Check(Native.sinew_command(Handle, 2, n, 5));
        }

        public void TargetAngle(uint joint, Fixed angle)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)joint); n[1] = angle.Bits;
            Check(Native.sinew_command(Handle, 3, n, 2));
        }

        public void TargetLocalRotation(uint joint, SinewRotation rotation)
        {
            long* n = stackalloc long[5]; n[0] = unchecked((long)joint); n[1] = rotation.x; n[2] = rotation.y; n[3] = rotation.z; n[4] = rotation.w;
            Check(Native.sinew_command(Handle, 4, n, 5));
        }

        public void TargetLinearVelocity(uint joint, SinewVector velocity)
        {
            long* n = stackalloc long[4]; n[0] = unchecked((long)joint); n[1] = velocity.x; n[2] = velocity.y; n[3] = velocity.z;
            Check(Native.sinew_command(Handle, 5, n, 4));
        }

        public void TargetAngularVelocity(uint joint, SinewVector velocity)
        {
            long* n = stackalloc long[4]; n[0] = unchecked((long)joint); n[1] = velocity.x; n[2] = velocity.y; n[3] = velocity.z;
            Check(Native.sinew_command(Handle, 6, n, 4));
        }

        public void Drive(uint joint, SinewAxis axis, Fixed spring, Fixed damper, Fixed forceMax, bool acceleration)
        {
            long* n = stackalloc long[6]; n[0] = unchecked((long)joint); n[1] = unchecked((long)axis); n[2] = spring.Bits; n[3] = damper.Bits; n[4] = forceMax.Bits; n[5] = acceleration ? 1 : 0;
            Check(Native.sinew_command(Handle, 7, n, 6));
        }

        public void LinearLimit(uint joint, Fixed lower, Fixed upper, Fixed bounciness, Fixed bounceThreshold, Fixed contactDistance, Fixed spring, Fixed damper)
        {
            long* n = stackalloc long[8]; n[0] = unchecked((long)joint); n[1] = lower.Bits; n[2] = upper.Bits; n[3] = bounciness.Bits; n[4] = bounceThreshold.Bits; n[5] = contactDistance.Bits; n[6] = spring.Bits; n[7] = damper.Bits;
            Check(Native.sinew_command(Handle, 8, n, 8));
        }

        public void TwistLimit(uint joint, Fixed lower, Fixed upper, Fixed bounciness, Fixed bounceThreshold, Fixed contactDistance, Fixed spring, Fixed damper)
        {
            long* n = stackalloc long[8]; n[0] = unchecked((long)joint); n[1] = lower.Bits; n[2] = upper.Bits; n[3] = bounciness.Bits; n[4] = bounceThreshold.Bits; n[5] = contactDistance.Bits; n[6] = spring.Bits; n[7] = damper.Bits;
            Check(Native.sinew_command(Handle, 9, n, 8));
        }

        public void SwingLimit(uint joint, Fixed lowerY, Fixed upperY, Fixed lowerZ, Fixed upperZ, Fixed bounciness, Fixed bounceThreshold, Fixed contactDistance, Fixed spring, Fixed damper)
        {
            long* n = stackalloc long[10]; n[0] = unchecked((long)joint); n[1] = lowerY.Bits; n[2] = upperY.Bits; n[3] = lowerZ.Bits; n[4] = upperZ.Bits; n[5] = bounciness.Bits; n[6] = bounceThreshold.Bits; n[7] = contactDistance.Bits; n[8] = spring.Bits; n[9] = damper.Bits;
            Check(Native.sinew_command(Handle, 10, n, 10));
        }

        public void Impulse(uint body, SinewVector linear, SinewVector angular)
        {
            long* n = stackalloc long[7]; n[0] = unchecked((long)body); n[1] = linear.x; n[2] = linear.y; n[3] = linear.z; n[4] = angular.x; n[5] = angular.y; n[6] = angular.z;
            Check(Native.sinew_command(Handle, 11, n, 7));
        }

        public void ImpulseAt(uint body, SinewVector impulse, SinewVector point)
        {
            long* n = stackalloc long[7]; n[0] = unchecked((long)body); n[1] = impulse.x; n[2] = impulse.y; n[3] = impulse.z; n[4] = point.x; n[5] = point.y; n[6] = point.z;
            Check(Native.sinew_command(Handle, 12, n, 7));
        }

        public void Force(uint body, SinewVector force, SinewVector torque)
        {
            long* n = stackalloc long[7]; n[0] = unchecked((long)body); n[1] = force.x; n[2] = force.y; n[3] = force.z; n[4] = torque.x; n[5] = torque.y; n[6] = torque.z;
            Check(Native.sinew_command(Handle, 13, n, 7));
        }

        public void Velocity(uint body, SinewVector linear, SinewVector angular)
        {
            long* n = stackalloc long[7]; n[0] = unchecked((long)body); n[1] = linear.x; n[2] = linear.y; n[3] = linear.z; n[4] = angular.x; n[5] = angular.y; n[6] = angular.z;
            Check(Native.sinew_command(Handle, 14, n, 7));
        }

        public void Teleport(uint body, SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[8]; n[0] = unchecked((long)body); n[1] = position.x; n[2] = position.y; n[3] = position.z; n[4] = rotation.x; n[5] = rotation.y; n[6] = rotation.z; n[7] = rotation.w;
            Check(Native.sinew_command(Handle, 15, n, 8));
        }

        public void MoveTo(uint body, SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[8]; n[0] = unchecked((long)body); n[1] = position.x; n[2] = position.y; n[3] = position.z; n[4] = rotation.x; n[5] = rotation.y; n[6] = rotation.z; n[7] = rotation.w;
            Check(Native.sinew_command(Handle, 16, n, 8));
        }

        public void Wind(SinewVector velocity, Fixed density)
        {
            long* n = stackalloc long[4]; n[0] = velocity.x; n[1] = velocity.y; n[2] = velocity.z; n[3] = density.Bits;
            Check(Native.sinew_command(Handle, 17, n, 4));
        }

        public void Blast(SinewVector center, Fixed radius, Fixed impulse)
        {
            long* n = stackalloc long[5]; n[0] = center.x; n[1] = center.y; n[2] = center.z; n[3] = radius.Bits; n[4] = impulse.Bits;
            Check(Native.sinew_command(Handle, 18, n, 5));
        }

        public void Play(uint layer, uint clip, Fixed time, Fixed speed, Fixed weight, bool looping, SinewBlend blend, uint mask, bool rootMotion, Fixed fade)
        {
            long* n = stackalloc long[10]; n[0] = unchecked((long)layer); n[1] = unchecked((long)clip); n[2] = time.Bits; n[3] = speed.Bits; n[4] = weight.Bits; n[5] = looping ? 1 : 0; n[6] = unchecked((long)blend); n[7] = unchecked((long)mask); n[8] = rootMotion ? 1 : 0; n[9] = fade.Bits;
            Check(Native.sinew_command(Handle, 19, n, 10));
        }

        public void Stop(uint layer, Fixed seconds)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)layer); n[1] = seconds.Bits;
            Check(Native.sinew_command(Handle, 20, n, 2));
        }

        public void Fade(uint layer, Fixed weight, Fixed seconds)
        {
            long* n = stackalloc long[3]; n[0] = unchecked((long)layer); n[1] = weight.Bits; n[2] = seconds.Bits;
            Check(Native.sinew_command(Handle, 21, n, 3));
        }

        public void Seek(uint layer, Fixed time)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)layer); n[1] = time.Bits;
            Check(Native.sinew_command(Handle, 22, n, 2));
        }

        public void Speed(uint layer, Fixed speed)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)layer); n[1] = speed.Bits;
            Check(Native.sinew_command(Handle, 23, n, 2));
        }

        public void PlaceModel(SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[7]; n[0] = position.x; n[1] = position.y; n[2] = position.z; n[3] = rotation.x; n[4] = rotation.y; n[5] = rotation.z; n[6] = rotation.w;
            Check(Native.sinew_command(Handle, 24, n, 7));
        }

        public void Set(SinewParameter parameter, uint index, Fixed value)
        {
            long* n = stackalloc long[3]; n[0] = unchecked((long)parameter); n[1] = unchecked((long)index); n[2] = value.Bits;
            Check(Native.sinew_command(Handle, 25, n, 3));
        }

        public void AimOutput(uint output, Fixed value)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)output); n[1] = value.Bits;
            Check(Native.sinew_command(Handle, 26, n, 2));
        }

        public void PlaceControl(uint control, SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[8]; n[0] = unchecked((long)control); n[1] = position.x; n[2] = position.y; n[3] = position.z; n[4] = rotation.x; n[5] = rotation.y; n[6] = rotation.z; n[7] = rotation.w;
            Check(Native.sinew_command(Handle, 27, n, 8));
        }

        public void SwitchToIk(uint node)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)node);
            Check(Native.sinew_command(Handle, 28, n, 1));
        }

        public void SwitchToFk(uint node)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)node);
            Check(Native.sinew_command(Handle, 29, n, 1));
        }

        public void Attach(uint node, uint holder)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)node); n[1] = unchecked((long)holder);
            Check(Native.sinew_command(Handle, 30, n, 2));
        }

        public void Detach(uint node)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)node);
            Check(Native.sinew_command(Handle, 31, n, 1));
        }

        public void Trigger(uint trigger)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)trigger);
            Check(Native.sinew_command(Handle, 32, n, 1));
        }

        public void Strength(uint joint, Fixed share)
        {
            long* n = stackalloc long[2]; n[0] = unchecked((long)joint); n[1] = share.Bits;
            Check(Native.sinew_command(Handle, 33, n, 2));
        }

        public void Select(ulong instance)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)instance);
            Check(Native.sinew_command(Handle, 34, n, 1));
        }

        public void Spawn(uint kind, uint tag, SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[9]; n[0] = unchecked((long)kind); n[1] = unchecked((long)tag); n[2] = position.x; n[3] = position.y; n[4] = position.z; n[5] = rotation.x; n[6] = rotation.y; n[7] = rotation.z; n[8] = rotation.w;
            Check(Native.sinew_command(Handle, 35, n, 9));
        }

        public void Grab(uint kind, uint tag, SinewPart holder, SinewPart held, SinewVector position, SinewRotation rotation)
        {
            long* n = stackalloc long[13]; n[0] = unchecked((long)kind); n[1] = unchecked((long)tag); n[2] = unchecked((long)holder.instance); n[3] = unchecked((long)holder.body); n[4] = unchecked((long)held.instance); n[5] = unchecked((long)held.body); n[6] = position.x; n[7] = position.y; n[8] = position.z; n[9] = rotation.x; n[10] = rotation.y; n[11] = rotation.z; n[12] = rotation.w;
            Check(Native.sinew_command(Handle, 36, n, 13));
        }

        public void Remove(ulong instance)
        {
            long* n = stackalloc long[1]; n[0] = unchecked((long)instance);
            Check(Native.sinew_command(Handle, 37, n, 1));
        }
    }
}
